"""Where the course's files are, in a checkout and in an installed package."""

from pathlib import Path

FIRST_LESSON = "00_video_and_silhouettes.ipynb"

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "shipped").is_dir()
# Holds notebooks/ and data/results/ as released.
SHIPPED = _PACKAGE / "shipped" if _INSTALLED else _PACKAGE.parent


def lessons_folder() -> Path | None:
    """The user's lessons: in this folder, above it or just below it, or else the checkout's."""
    here = Path.cwd()
    below = sorted(lesson.parent for lesson in here.glob(f"*/{FIRST_LESSON}"))
    checkout = [] if _INSTALLED else [SHIPPED / "notebooks"]
    candidates = [here, *here.parents, *below, *checkout]
    return next((folder for folder in candidates if (folder / FIRST_LESSON).is_file()), None)


def data_folder() -> Path:
    """The course's data/ folder, which holds the user's recordings and measured results."""
    lessons = lessons_folder() or Path.cwd()
    return (lessons.parent if lessons.name == "notebooks" else lessons) / "data"
