"""`python -m harkit` is the `harkit` command."""

from harkit.cli import main

if __name__ == "__main__":
    main()
