"""k2dnmf label."""

import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from k2dnmf_ros.cli.arguments import given
from k2dnmf_ros.labelling.server import HOST, listening
from k2dnmf_ros.labelling.session import open_session
from k2dnmf_ros.settings import TrainingSettings


def run(arguments: Namespace) -> None:
    """Serve the page until Ctrl-C, which is how this verb ends."""
    settings = TrainingSettings(**given(arguments, TrainingSettings.specs()))
    files = arguments.recordings, arguments.labels, arguments.model
    with (
        open_session(*files, arguments.topic, settings) as session,
        listening(session, arguments.port) as server,
        suppress(KeyboardInterrupt),
    ):
        address = f"http://{HOST}:{server.socket.getsockname()[1]}/"
        print(
            f"The page is at {address}",
            f"Each change is saved to {arguments.labels}, and Train writes "
            f"{session.trainer.output}. Ctrl-C stops.",
            sep="\n",
            flush=True,
        )
        if not arguments.no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
