import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import SPLITS, split_groups


def dataset_of(folder, header, rows):
    for number in range(len(rows)):
        (folder / f"{number}.jpg").touch()
    lines = [f"photo,hat,{header}", *(f"{number}.jpg,{number % 2},{row}" for number, row in enumerate(rows))]
    (folder / "labels.csv").write_text("\n".join(lines), encoding="utf-8")
    return load_dataset(folder)


@pytest.mark.parametrize("column", ["subject", "Person", "identity", "subject_id", "Participant ID"])
@pytest.mark.parametrize("count", [3, 7, 40])
def test_each_person_is_in_one_split_however_the_name_is_typed(tmp_path, caplog, column, count):
    spellings = ["Zoë {}", "zoë  {}", "ZOE\u0308 {}", "Zoë\xa0{}"]
    dataset = dataset_of(tmp_path, column, [name.format(person) for person in range(count) for name in spellings])
    people = [{int(photo.stem) // len(spellings) for photo in split.photos} for split in dataset.splits.values()]
    assert all(people) and sum(map(len, people)) == count
    assert dataset.attributes == ("hat",) and not caplog.text
    assert dataset.shared_people(dataset.splits["test"].photos) == 0


def test_the_users_own_split_wins_and_its_shared_people_are_counted(tmp_path):
    rows = ["Ann,train", "Bo,val", ",train", "Ann,test", "Bo,test", "Cy,test", ",test"]
    dataset = dataset_of(tmp_path, "person,split", rows)
    assert len(dataset.splits["test"]) == 4 and dataset.shared_people(dataset.splits["test"].photos) == 2


def test_two_people_are_split_by_photo_with_a_warning(tmp_path, caplog):
    dataset = dataset_of(tmp_path, "person", ["Ann", "Bo"] * 30)
    test = dataset.splits["test"].photos
    assert "too few people" in caplog.text and dataset.shared_people(test) == len(test) > 0


@given(st.sets(st.text(min_size=1), min_size=3))
def test_no_split_is_left_empty(names):
    homes = split_groups(names)
    assert homes.keys() == names and set(homes.values()) == set(SPLITS)
