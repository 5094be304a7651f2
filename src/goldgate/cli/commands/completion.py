import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes goldgate's commands and flags.

    \b
    bash, zsh  eval "$(goldgate completion bash)"
    fish       goldgate completion fish | source
    """
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion
    print(completion(context.find_root().command, {}, "goldgate", "_GOLDGATE_COMPLETE").source())
