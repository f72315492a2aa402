"""A person at the playing page, who has either a finger or a keyboard and reads only the screen."""

import re

from playwright.sync_api import expect

from notation import Board
from usi_engine import Engine, Limit


class Person:
    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def press(self, name):
        self.activate(self.button(name))

    def sfen(self):
        return self.page.locator(".board").get_attribute("data-sfen")

    def sees(self, sfen):
        expect(self.page.locator(".board")).to_have_attribute("data-sfen", sfen)

    def reads(self, text):
        expect(self.page.locator("main > div > .screen")).to_contain_text(text)

    def awaits_turn(self):
        """False if the game is over."""
        self.page.locator(".table.awaiting, .state.over").wait_for()
        return self.page.locator(".table.awaiting").count() > 0

    def move(self, *moves):
        for move in moves:
            assert self.awaits_turn()
            if "*" in move:
                self.activate(self.page.locator(f'.liftable[data-place="{move[0]}" i]'))
            else:
                self.square(move[:2])
            expect(self.page.locator(f'[data-square="{move[2:4]}"]')).to_have_class(
                re.compile("reachable|prey")
            )
            self.square(move[2:4])
            if (choices := self.page.locator(".promotions button")).count():
                self.activate(choices.nth(0 if "+" in move else 1))

    def start(self, **choices):
        """Each choice is a field of the dialog, with the value that it is to have."""
        self.press("New game")
        for name, value in choices.items():
            self.choose(self.page.locator(f"dialog [name={name}]"), value)
        self.press("Start")

    def play_out(self, variant):
        """Plays well until the game ends. Returns the game, as the page's list has it."""
        engine = Engine(variant, on_message=lambda note: None)
        while self.awaits_turn():
            self.move(engine.play(self.game(variant), Limit(nodes=3000)).move.usi())
        return self.game(variant)

    def game(self, variant):
        board = Board(variant)
        for move in self.page.locator(".moves > .move > span").all_inner_texts():
            board.push_usi(move)
        self.sees(board.sfen())
        return board


class Finger(Person):
    def activate(self, element):
        element.tap()

    def square(self, name):
        self.page.locator(f'[data-square="{name}"]').tap()

    def choose(self, field, value):
        if field.count() > 1:
            field.and_(self.page.locator(f'[value="{value}"]')).tap()
        elif field.get_attribute("type") == "range":
            field.fill(value)
        else:
            field.select_option(value)


class Keyboard(Person):
    def reach(self, element):
        """By Tab or Shift+Tab."""
        way = """(goal) => goal === document.activeElement ? "" :
            goal.compareDocumentPosition(document.activeElement) & 4 ? "Shift+Tab" : "Tab" """
        for _ in range(40):
            if not (key := element.evaluate(way)):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab does not lead to {element}")

    def activate(self, element):
        self.reach(element)
        self.page.keyboard.press("Enter")

    def square(self, name):
        self.reach(cursor := self.page.locator('[data-square][tabindex="0"]'))
        here = cursor.get_attribute("data-square")
        corner = self.page.locator("[data-square]").first.get_attribute("data-square")
        sign = 1 if corner.endswith("a") else -1
        right, down = sign * (int(here[0]) - int(name[0])), sign * (ord(name[1]) - ord(here[1]))
        keys = ["Right"] * right + ["Left"] * -right + ["Down"] * down + ["Up"] * -down
        for key in keys:
            self.page.keyboard.press(f"Arrow{key}")
        self.page.keyboard.press("Enter")

    def choose(self, field, value):
        is_radio = field.count() > 1
        field = field.and_(self.page.locator(":checked")) if is_radio else field
        self.reach(field)
        if not is_radio:
            self.page.keyboard.press("Home")
        for _ in range(21):
            if field.input_value() == value:
                return
            self.page.keyboard.press("ArrowRight" if field.get_attribute("type") else "ArrowDown")
        raise AssertionError(f"the arrows do not lead to {value}")


def visit(new_page, address, kind=Finger, **options):
    """By touch on a phone, or by keyboard on a wide screen."""
    width, height = (390, 780) if kind is Finger else (1280, 800)
    size = {"width": width, "height": height}
    options = {"locale": "en-GB", "has_touch": kind is Finger, **options}
    page = new_page(viewport=size, reduced_motion="reduce", **options)
    page.goto(address)
    return kind(page)
