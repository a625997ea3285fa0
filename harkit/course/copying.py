"""Copy the course out of the package, for `harkit init`."""

import shutil
from pathlib import Path

from harkit import places
from harkit.errors import HarkitError


def copy_course(folder: Path, *, teacher: bool = False) -> tuple[list[Path], list[Path]]:
    """Copy what `folder` lacks. Returns the files copied, and those that differ and were kept."""
    shipped, copied, kept = places.SHIPPED / "notebooks", [], []
    for source in sorted(path for path in shipped.rglob("*") if path.is_file()):
        relative = source.relative_to(shipped)
        litter = any(part.startswith((".", "__")) for part in relative.parts)
        if litter or (relative.parts[0] == "masters" and not teacher):
            continue
        target = folder / relative
        try:
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                copied.append(Path(shutil.copyfile(source, target)))
            elif target.read_bytes() != source.read_bytes():
                kept.append(target)
        except OSError as error:
            raise HarkitError(
                f"Cannot write {target} ({error.strerror}). Choose a folder that you can write to."
            ) from error
    return copied, kept
