# Plays Dobutsu on lishogi through Lishogi-Bot: python lishogi-bot.py --config THIS_FILE
# Set `token` and `dir`, and run `yokai solve` once for perfect play.

token: "xxxxxxxxxxxxxxxx" # With the scope bot:play. LISHOGI_BOT_TOKEN overrides it.
url: "https://lishogi.org/"

engine:
  dir: "/path/to/bin" # The folder that `which yokai-engine` names.
  name: "yokai-engine" # On Windows, yokai-engine.exe.
  protocol: "usi"
  ponder: false # Outside 9x9 shogi the bot ponders on the wrong position.
  usi_options:
    USI_Variant: dobutsu # The bot would set it only just before the first `go`.
    Piece_Letters: lishogi # The server refuses a drop in any other letters.
    Move_Overhead: 1000 # The bot's own overhead does not cover byoyomi.

move_overhead: 1000
abort_time: 30

challenge:
  concurrency: 1
  variants: [dobutsu]
  time_controls: [ultraBullet, bullet, blitz, rapid, classical]
  modes: [casual, rated]
