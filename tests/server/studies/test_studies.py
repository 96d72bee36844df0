import pytest

from tests.support.shapes import burr, photograph, png, saved


@pytest.fixture
def study(admin):
    files = {"a.jpg": saved(photograph((101, 101)), "JPEG"), "a_mask.png": png(burr(0))}
    return admin.with_dataset(files, source="image_and_shape", is_study=True)


def sheet(person):
    return person.ok("POST", "~/study/sheet")


def target_path(person, line=0):
    return f"~/study/targets/{sheet(person)['lines'][line]['target_id']}"


def pick(person, position, line=0):
    path = target_path(person, line)
    endpoints = len(person.ok("GET", path)["candidates"][position])
    person.ok("PUT", f"{path}/pick", {"round": sheet(person)["round"], "endpoints": endpoints})
    return endpoints


def pick_all(person, position):
    return sum(pick(person, position, line) for line in range(len(sheet(person)["lines"])))


def holed(seed):
    """Another shape, if its hole is kept."""
    shape = burr(seed)
    shape[50, 50] = False
    return png(shape)


def test_contexts_rotate_as_in_the_paper(study):
    people, seen = [study.invite(f"person{index}") for index in range(4)], []
    for number in range(1, 5):
        study.ok("PUT", "~/study/round", {"number": number})
        seen.append([sheet(person)["context"] for person in people])
    assert seen == [
        ["shape", "object", "image", "shape"],
        ["object", "image", "shape", "object"],
        ["image", "shape", "object", "image"],
        ["shape", "object", "image", "shape"],
    ]
    pictures = [
        person.call("GET", f"{target_path(person)}/picture").status_code for person in people
    ]
    assert pictures == [409, 200, 200, 409]
    assert study.call("PUT", "~/study/round", {"number": 3}).status_code == 409


def test_a_pick_is_one_of_six_can_be_changed_until_the_round_ends_and_is_no_vote(study):
    person = study.invite("person")
    path = target_path(person)
    sizes = [len(tips) for tips in person.ok("GET", path)["candidates"]]
    assert (sizes, len(sizes)) == (sorted(set(sizes)), 6)
    assert person.call("PUT", f"{path}/pick", {"round": 1, "endpoints": 999}).status_code == 422
    pick(person, 0)
    assert pick(person, 4) == sheet(person)["lines"][0]["endpoints"]
    study.ok("PUT", "~/study/round", {"number": 2})
    assert sheet(person)["lines"][0]["endpoints"] is None
    assert (
        person.call("PUT", f"{path}/pick", {"round": 1, "endpoints": sizes[0]}).status_code == 409
    )
    assert [group["endpoints"] for group in study.ok("GET", "~/study/report")["groups"]] == [
        sizes[4]
    ]
    assert (person.next_task(), study.progress()["submissions"]) == (None, 0)


@pytest.mark.sql
def test_a_tie_goes_to_the_middle_and_an_excluded_person_is_left_out(study):
    picks = []
    for name, position in (("a", 0), ("b", 2), ("=c", 5)):
        person = study.invite(name)
        study.change_member(name, study_group=2)
        picks.append(pick(person, position))

    def totals():
        report = study.ok("GET", "~/study/report")
        return [
            (group["group"], group["participants"], group["endpoints"])
            for group in report["groups"]
        ]

    assert totals() == [(2, 3, picks[1])]
    study.change_member("b", is_excluded=True)
    study.change_member("a", study_group=1)
    assert totals() == [(2, 2, picks[0])]
    assert (
        f"1,2,object,3,'=c,1,{picks[2]}"
        in study.call("GET", "~/study/report.csv?by=participants").text
    )


def test_a_study_needs_shapes(admin):
    settings = {"name": "A", "source": "image", "is_study": True}
    assert admin.call("POST", "/datasets", settings).status_code == 422


def test_no_change_of_a_setting_drops_a_pick(admin):
    study = admin.with_dataset({"a.png": holed(0)}, is_study=True)
    person = study.invite("person")
    pick(person, 1)
    study.ok("PUT", "~/study/round", {"number": 2})
    study.upload({"b.png": holed(1)})
    before = study.ok("GET", "~/study/report")
    unpicked = f"~/study/targets/{study.item(1)['targets'][0]['id']}"
    late = {"round": sheet(person)["round"], "endpoints": 2}

    study.ok("POST", "~/prepare", {"holes": "keep"})
    # Taken now, it would be a pick for a shape that is about to go.
    assert person.call("PUT", f"{unpicked}/pick", late).status_code == 503
    study.progress()
    assert [item["holes_filled"] > 0 for item in study.ok("GET", "~/items")] == [True, False]
    assert study.ok("GET", "~/study/report") == before

    # An item that is changed on purpose is asked again in this round only.
    pick_all(person, 0)
    study.ok("POST", "/items/1/prepare", {"holes": "keep"})
    study.progress()
    closed, current = study.ok("GET", "~/study/report")["participants"]
    assert (closed["endpoints"], current["targets"]) == (before["groups"][0]["endpoints"], 1)


def test_totals_stay_comparable_and_counts_true_as_files_and_people_come_and_go(admin):
    study = admin.with_dataset({"a.png": png(burr(0))}, is_study=True, study_groups=2)
    people = [study.invite(name) for name in "abc"]
    first = [pick_all(person, position) for position, person in enumerate(people)]

    def report():
        body = study.ok("GET", "~/study/report")
        totals = {line["username"]: line["compared_endpoints"] for line in body["participants"]}
        turnout = [(group["done"], group["participants"]) for group in body["turnout"]]
        return body["compared_targets"], [totals[name] for name in "abc"], turnout

    study.change_member("a", study_group=2)
    assert report() == (1, first, [(2, 2), (1, 1)])
    study.ok("DELETE", f"~/members/{study.member('c')['id']}")
    assert report() == (1, first, [(1, 1), (1, 1)])

    study.upload({"b.png": png(burr(1))})
    assert report() == (1, first, [(0, 1), (0, 1)])
    of_a = pick_all(people[0], 0)
    assert report() == (1, first, [(1, 1), (0, 1)])
    of_b = pick_all(people[1], 1)
    assert report() == (2, [of_a, of_b, None], [(1, 1), (1, 1)])
    study.ok("PUT", "~/study/round", {"number": 2})
    assert report()[2] == [(0, 0), (0, 2)]


def test_a_studys_item_cannot_be_sent_to_outlining(study):
    assert study.call("POST", "/items/1/outline").status_code == 409
    assert len(sheet(study)["lines"]) == 1


def test_a_shape_that_is_set_aside_leaves_the_report_and_nobody_is_renumbered(admin):
    files = {f"{seed}.png": png(burr(seed)) for seed in (0, 1)}
    study = admin.with_dataset(files, is_study=True, study_groups=1)
    late, *people = (study.invite(name) for name in ("late", "a", "b"))
    for person in (*people, late):
        pick_all(person, 0)
    study.ok("PUT", "~/study/round", {"number": 2})
    assert late.ok("GET", "~/study/round") == {"number": 2, "shapes_left": 2}
    whole = pick_all(late, 0)
    kept = study.item(1)["targets"][0]["id"]
    rest = next(line["endpoints"] for line in sheet(late)["lines"] if line["target_id"] == kept)

    def totals():
        groups = study.call("GET", "~/study/report.csv").text.splitlines()[1:]
        lines = study.ok("GET", "~/study/report")["participants"]
        numbers = [(line["username"], line["participant"]) for line in lines]
        sums = {(line["targets"], line["endpoints"]) for line in lines}
        return numbers, sums | {tuple(map(int, row.split(",")[5:7])) for row in groups}

    assert totals() == ([("a", 1), ("b", 2), ("late", 3), ("late", 3)], {(2, whole)})
    study.change_member("a", is_excluded=True)
    aside = study.curate("aside", [1], is_set_aside=True)
    assert totals() == ([("b", 2), ("late", 3), ("late", 3)], {(1, rest)})
    study.undo(aside)
    assert (totals()[1], late.ok("GET", "~/study/round")["shapes_left"]) == ({(2, whole)}, 0)
