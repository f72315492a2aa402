# Everything in targets.py is called from Python. This header marks it as part of the compiled core.
