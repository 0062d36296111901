from tests.storms import Crowd, damage_at_random, kill_at_random


def test_a_killed_server_leaves_a_sound_index_and_every_acknowledged_call(root, tmp_path):
    assert kill_at_random(root, tmp_path, rounds=4, longest_life=0.6) == (0, 0)


def test_a_damaged_page_changes_no_answer(root, tmp_path):
    assert damage_at_random(root, tmp_path, rounds=8) == 0


def test_many_processes_get_fresh_answers_under_a_writer(root, home):
    assert Crowd(root, home).run(servers=3, shells=2, questions=20) == 312
