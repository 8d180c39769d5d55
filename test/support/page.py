"""The labelling page in Chromium, worked with keys and mouse as a user would."""

import re

from playwright.sync_api import expect

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-component-update", "--disable-sync"]


class Tab:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        self.wait()

    def __call__(self, selector):
        return self.page.locator(selector)

    def wait(self):
        self("body[aria-busy=false]").wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def name(self, key, text):
        self.page.keyboard.press(key)
        self.page.keyboard.type(text)
        self.press("Enter")

    def go(self, seconds):
        self("#time").click()
        self("#time").fill(str(seconds))
        self.press("Enter")

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.wait()

    def on_lane(self, label, seconds):
        """Return the point of a time in a lane, while the whole recording is in view."""
        minutes, rest = re.findall(r"[\d.]+", self("#length").text_content())
        # In one step, because a change from another tab may redraw the lanes at any moment.
        lane = self.page.wait_for_function(
            "name => document.querySelector(name)?.getBoundingClientRect().toJSON()",
            arg=f".lane[data-label='{label}']",
        ).json_value()
        fraction = seconds / (60 * int(minutes) + float(rest))
        return lane["x"] + min(max(fraction * lane["width"], 1), lane["width"] - 1), lane["y"] + 9

    def on_picture(self, x, y):
        frame = self("#frame").bounding_box()
        return frame["x"] + x * frame["width"], frame["y"] + y * frame["height"]

    def drag_lane(self, label, start, end):
        self.drag(self.on_lane(label, start), self.on_lane(label, end))

    def drag_picture(self, left, top, right, bottom):
        self.drag(self.on_picture(left, top), self.on_picture(right, bottom))

    def shows(self, selector, text, seconds=5):
        expect(self(selector)).to_contain_text(text, timeout=1000 * seconds)

    def counts(self, selector, count, seconds=5):
        expect(self(selector)).to_have_count(count, timeout=1000 * seconds)
