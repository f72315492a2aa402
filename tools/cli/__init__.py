"""The `yokai` command. Each public module here is one subcommand and defines `command`."""

import importlib
import pkgutil

import click


class _Subcommands(click.Group):
    """Imports a subcommand only when it is used, so that no command pays for another."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f".{cmd_name}", __name__).command
        return command


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="yokai-usi", prog_name="yokai")
def main() -> None:
    """Play, analyse, convert and run matches for Yōkaï no Mori."""
