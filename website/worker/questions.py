"""The playing page's questions and their replies, as JSON."""

import json
from collections import deque
from collections.abc import Callable

from yokai_tools.web.play import rules
from yokai_tools.web.play.messages import Message, reply
from yokai_tools.web.play.thinking import Steering, Thinker

from .host import Host, Port

# The page lets these run until the user does something else.
_OPEN_ENDED = ("analyse", "mate")


class QuestionHost(Host):
    """The rules answer at once, also during a search. Searches take turns."""

    def __init__(self, port: Port) -> None:
        super().__init__(port)
        self._thinker = Thinker()
        self._searches: deque[tuple[Message, Steering]] = deque()

    def obey(self, message: str) -> None:
        question = json.loads(message)
        if "stop" in question:
            for search, steering in self._searches:
                if search["id"] == question["stop"]:
                    steering.stop()
        elif question["ask"] in rules.QUESTIONS:
            self._answer(question, rules.answer)
        else:
            steering = Steering(lambda news: self._post({"id": question["id"], "news": news}))
            self._searches.append((question, steering))

    def work(self) -> bool:
        if not self._searches:
            return False
        question, steering = self._searches[0]
        if not steering.is_stopped:
            self._answer(question, lambda asked: self._thinker.answer(asked, steering))
        self._searches.popleft()
        return True

    def cut_short(self) -> None:
        question, steering = self._searches[0]
        if question["ask"] in _OPEN_ENDED:
            steering.stop()

    def _answer(self, question: Message, answer: Callable[[Message], Message]) -> None:
        try:
            self._post(reply(question, answer))
        except Exception as error:  # The page is owed a reply whatever went wrong.
            self._post({"id": question["id"], "error": f"internal error: {error!r}"})

    def _post(self, message: Message) -> None:
        self.port.post(json.dumps(message))
