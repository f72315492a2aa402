"""For a bot's author: a first bot, a call in the foreground, and the bot as an engine."""
