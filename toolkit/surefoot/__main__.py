"""`python -m surefoot`."""

from surefoot._cli import main

if __name__ == "__main__":
    raise SystemExit(main())
