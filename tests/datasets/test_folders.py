import shutil
import unicodedata

import pytest
from PIL import Image

import harkit
from harkit import HarkitError
from tests.videos import numbered, numbers, write


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Six seconds whose frames, ten a second, show their numbers."""
    return write(tmp_path_factory.mktemp("video") / "a.mp4", numbered(60), fps=10, qp="0")


@pytest.fixture
def folder(tmp_path, video):
    def fill(*places, table=None):
        for place in places:
            (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(video, tmp_path / place)
        if table is not None:
            (tmp_path / "labels.csv").write_bytes(table.encode())
        return tmp_path

    return fill


def known(clips):
    return [(clip.label, *clip.actors) for clip in clips]


FOUR = [("run", "ann"), ("run", "bo"), ("walk", "ann"), ("walk", "bo")]


@pytest.mark.parametrize(
    "place", ["{0}/{1}/IMG_1.MOV", "{0}/{1}/monday/a.mp4", "{0}/{1}_{0}.avi", "{0}/{1}_{0}_2.mp4"]
)
def test_layouts_that_name_the_actor(folder, place):
    clips = harkit.load(str(folder(*(place.format(*each) for each in FOUR))))
    assert known(clips) == FOUR
    assert not clips.notes
    assert len({clip.name for clip in clips}) == 4


@pytest.mark.parametrize(
    "name", ["IMG_0412", "IMG_0412_walk", "20240131_101500_walk", "01_walk", "walk_ann", "ann"]
)
def test_an_actor_is_never_guessed(folder, name):
    assert harkit.load(folder(f"walk/{name}.mov")).actors == []


def test_with_actors_unknown_the_result_says_that_it_may_flatter(folder, empty_cache):
    clips = harkit.load(folder(*(f"{a}/IMG_{n}.mov" for a in ("run", "walk") for n in (1, 2))))
    assert [len(test) for _, test in clips.splits("actor")] == [1, 1, 1, 1]
    method = harkit.Method(lambda clip: len(clip.label), "forest")
    assert "may flatter" in repr(harkit.evaluate(method, clips))


def test_spellings_of_one_name_are_one_person(folder):
    on_a_mac = unicodedata.normalize("NFD", "Zoë")
    places = ["a/Zoë/1.mp4", f"b/{on_a_mac}/1.mp4", "c/ZOË_C.mp4", "d/Zoë + bo/1.mp4"]
    assert known(harkit.load(folder(*places))) == [
        ("a", "Zoë"), ("b", "Zoë"), ("c", "Zoë"), ("d", "Zoë", "bo"),
    ]  # fmt: skip


def test_folders_of_frames_are_clips(folder):
    root = folder("walk/ann/1.mp4")
    for place in ("run/ann/take1", "run/bo_run"):
        (root / place).mkdir(parents=True)
        for n, frame in enumerate(numbered(11)):
            Image.fromarray(frame).save(root / place / f"frame{n}.png")
    clips = harkit.load(root)
    assert known(clips) == FOUR[:3]
    assert numbers(clips["bo_run"].frames) == list(range(11))


def test_bad_files_are_listed_together_and_skipped_only_on_request(folder):
    root = folder("walk/a.mp4", "run/b.mp4")
    litter = [".DS_Store", "walk/._a.mp4", "walk/Thumbs.db", "run/b.AAE", "README.txt"]
    for name in [*litter, "walk/notes.txt", "run/page.mp4"]:
        (root / name).write_text("text")
    (root / "walk/empty.mov").touch()
    (root / "walk/loop").symlink_to(root)
    with pytest.raises(HarkitError, match="skip_bad=True") as refusal:
        harkit.load(root)
    clips = harkit.load(root, skip_bad=True)
    assert [clip.name for clip in clips] == ["b", "a"]
    for message in (str(refusal.value), repr(clips)):
        assert all(name in message for name in ("notes.txt", "page.mp4", "empty.mov"))
        assert not any(name in message for name in litter)


@pytest.mark.parametrize(
    ("places", "advice"),
    [
        (["walk/ann/1.mp4", "walk/bo/1.mp4"], "Record a second action"),
        (["walk/ann/1.mp4", "run/ann/1.mp4"], "Only ann performs. Record a second person"),
        (["walk/ann/1.mp4", "walk/bo/1.mp4", "run/bo/1.mp4"], "run comes from bo alone"),
        (["walk/1.mp4", "stray.mp4"], "so not used: stray.mp4"),
    ],
)
def test_a_thin_data_set_says_what_to_record_next(folder, places, advice):
    assert advice in repr(harkit.load(folder(*places)))


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ([], "no videos in folders named after their actions"),
        (["a.mp4", "b.mp4"], "list them in a labels.csv"),
        (["train/walk/a.mp4", "test/walk/b.mp4"], "Load one of its parts"),
        (["unknown/a.mp4"], "Rename it"),
        (["walk/a.mp4", "labels.xlsx"], "Save it as labels.csv"),
    ],
)
def test_a_folder_that_would_be_misread_is_refused(folder, places, message):
    with pytest.raises(HarkitError, match=message):
        harkit.load(folder(*places))


@pytest.mark.parametrize(
    "table",
    [
        "file,label,actor,start,end\nday 1/é.MOV,walk,ann,0,1.6\nday 1/é.MOV,run,bo,4,6",
        "\ufeffFile;Label;Actor;Start;End\r\nday 1\\é.MOV;walk;ann;0;1,6\r\nÉ.mov;run;bo;4;6\r\n",
        "Our videos\n\nAction\tFile name\tPerson\tStart (s)\tend_time\tNotes\n"
        'walk\te\u0301\tann\t\t0:01.6\t"two\nlines"\n\t\t\nrun\té\tbo\t00:00:04\t\t\n',
        'sep=,\n,file,label,actor,start,end\n0,C:\\Users\\me\\day 1\\é.MOV,walk,ann,0 s,"1,6"\n'
        "# a remark\n1, ./day 1/é.MOV , run , bo , 0:04 , 6.4,,\n",
    ],
)
def test_a_table_cuts_recordings_however_it_was_saved(folder, table):
    root = folder("day 1/é.MOV", "other.mp4", table=table)
    for clips in (harkit.load(root), harkit.load(root / "labels.csv")):
        assert known(clips) == [("walk", "ann"), ("run", "bo")]
        assert [numbers(clip.frames[[0, -1]]) for clip in clips] == [[0, 15], [40, 59]]
        assert clips[0].source == clips[1].source
        assert "so not used: other.mp4" in repr(clips)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("a.mp4,walk,0,1,5", "line 2 has more cells"),
        ("a.mp4,,0,1", "line 2 has no label"),
        ("a.mp4,walk,0,1\n,run,1,2", "line 3 has no file"),
        ("a.mp4,walk,soon,1", "line 2: the start 'soon' is no time"),
        ("a.mp4,walk,-1,1", "is no time"),
        ("a.mp4,walk,0,nan", "is no time"),
        ("a.mp4,walk,3,2", "must be at least 0.2 s after"),
        ("a.mp4,walk,0,00:05:00", "past the end of a.mp4, which lasts 6 s"),
        ("a.mp4,walk,0,1\na.mp4,run,0,1", "line 3 repeats"),
        ("b.mp4,walk,0,1", "may be .*x.b.mp4 or .*y.b.mp4"),
        ("z/a.mp4,walk,0,1", "There is no file .*z.a.mp4"),
        ("", "no clips"),
    ],
)
def test_a_doubtful_line_is_named_and_never_guessed(folder, lines, message):
    root = folder("a.mp4", "x/b.mp4", "y/b.mp4", table=f"file,label,start,end\n{lines}\n")
    with pytest.raises(HarkitError, match=message):
        harkit.load(root)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a.mp4,walk\n", "no line with the headings"),
        (b"file,label,start_frame,end_frame\na.mp4,walk,1,5", "column 'start_frame'"),
        (b"file,label,start,duration\na.mp4,walk,1,2", "column 'duration'"),
        (b"file,label,label\na.mp4,walk,run", "two columns"),
        ("file,label,actor\na.mp4,walk,Zoë".encode("cp1252"), "CSV UTF-8"),
        ("file,label\na.mp4,walk".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_a_table_that_cannot_be_understood_says_why(folder, content, message):
    root = folder("a.mp4")
    (root / "labels.csv").write_bytes(content)
    with pytest.raises(HarkitError, match=message):
        harkit.load(root)


def test_files_missing_from_a_table_can_be_skipped(folder):
    root = folder("a.mp4", table="file,label\na.mp4,walk\nb.mp4,run\nc.mp4,run")
    with pytest.raises(HarkitError, match=r"(?s)b\.mp4.*c\.mp4"):
        harkit.load(root)
    assert known(harkit.load(root, skip_bad=True)) == [("walk",)]
