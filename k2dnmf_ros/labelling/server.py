"""The page's web server: routes and guards, and no logic."""

import logging
import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, Response, abort, jsonify, request
from werkzeug.serving import BaseWSGIServer, make_server

from k2dnmf_ros.errors import K2dnmfError, explain
from k2dnmf_ros.labelling import views
from k2dnmf_ros.labelling.commands import COMMANDS
from k2dnmf_ros.labelling.session import Clip, Session

HOST = "127.0.0.1"
_USUAL_PORT = 8642
"""A steady address lets an open tab carry on when the command is started again."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def listening(session: Session, port: int) -> Iterator[BaseWSGIServer]:
    """Yield a server that is bound, and ready for `serve_forever`."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with _bind(port) as bound:
        port = bound.getsockname()[1]
        server = make_server(
            HOST, port, create_app(session, port), threaded=True, fd=bound.fileno()
        )
        try:
            yield server
        finally:
            server.server_close()


def _bind(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port or _USUAL_PORT))
    except OSError as error:
        if not port:
            return socket.create_server((HOST, 0))
        raise K2dnmfError(
            f"port {port} is taken or not allowed: choose another, or leave out --port"
        ) from error


def create_app(session: Session, port: int) -> Flask:
    """Route the page's requests. A recording is named by its number, never by a path."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 100_000
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403)
        # A tab that was left open from a command with other files must not edit these.
        if request.args.get("identity", session.identity) != session.identity:
            abort(410)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(K2dnmfError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return jsonify(error=explain(error)), 409

    def clip(index: int) -> Clip:
        return session.clips[index] if index < len(session.clips) else abort(404)

    def time() -> float:
        seconds = request.args.get("time", math.nan, float)
        return min(max(seconds, 0), 1e9) if math.isfinite(seconds) else abort(400)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/state")
    def state() -> Response:
        with session.lock:
            session.editor.refresh()
            return jsonify(views.state(session))

    @app.get("/recordings/<int:index>/sample/<any('from', after, before):way>")
    def sample(index: int, way: str) -> Response:
        return jsonify(views.sample(session, clip(index), way, time()))

    @app.get("/recordings/<int:index>/thumbnail")
    def thumbnail(index: int) -> Response:
        picture = session.thumbnails.at(clip(index).index, time())
        return Response(picture, 200 if picture else 204, mimetype="image/jpeg")

    @app.get("/recordings/<int:index>/curves")
    def curves(index: int) -> Response:
        return jsonify(views.curves(session, clip(index)))

    @app.post("/commands/<name>")
    def command(name: str) -> Response:
        if name not in COMMANDS:
            abort(404)
        if not request.is_json:
            abort(415)
        with session.lock:
            session.editor.refresh()
            try:
                answer = COMMANDS[name](session, request.get_json())
            except (KeyError, TypeError, ValueError, AttributeError):
                app.logger.exception("%s was not understood", name)
                abort(400)
            return jsonify(**(answer or {}), state=views.state(session))

    return app
