"""The environments and the bot, against their own libraries."""

import copy
import random

import flipsix
import flipsix.gymnasium
import flipsix.pettingzoo
import gymnasium
import numpy as np
import pyspiel
import pytest
from flipsix.openspiel import FlipsixBot
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from playing import WIPE_OUT, played


def test_a_thousand_random_games_agree_with_openspiel():
    othello, rng, passes = pyspiel.load_game("othello"), random.Random(1), 0
    batch = flipsix.Batch("reversi", 8, 1)
    for _ in range(1000):
        state, game = othello.new_initial_state(), flipsix.Game()
        while not state.is_terminal():
            player, legal = state.current_player(), state.legal_actions()
            _, own, other = np.reshape(state.observation_tensor(), (3, 8, 8))
            assert (game.turn, game.legal_actions()) == (("black", "white")[player], legal)
            assert np.flatnonzero(batch.legal()).tolist() == legal
            assert (batch.cells()[0] == own - other).all()
            action = rng.choice(legal)
            passes += action == 64
            state.apply_action(action)
            game.play(action)
            (reward,), (done,) = batch.step([action])
            assert (reward, done, game.is_over()) == (state.returns()[player], state.is_terminal(), done)
    assert passes > 100


def test_the_bot_beats_openspiels_random_bot():
    othello = pyspiel.load_game("othello")
    for seat in (0, 1):
        bots = [FlipsixBot(flipsix.Engine(level=7, seed=1)), pyspiel.make_uniform_random_bot(1 - seat, 1)]
        assert pyspiel.evaluate_bots(othello.new_initial_state(), bots[:: 1 - 2 * seat], 1)[seat] == 1
    with pytest.raises(ValueError, match="not tic_tac_toe"):
        FlipsixBot().step(pyspiel.load_game("tic_tac_toe").new_initial_state())


# The test advises against observations with a mask, except in PettingZoo's own games, and against an empty board.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize(("name", "size"), [("reversi", 8), ("reversi", 4), ("connect6", 9)])
def test_pettingzoos_checks_pass(name, size):
    api_test(flipsix.pettingzoo.env(name, size), num_cycles=300)
    seed_test(lambda: flipsix.pettingzoo.env(name, size))


def test_pettingzoo_rewards_the_winner_and_shows_each_agent_its_own_side():
    env = flipsix.pettingzoo.env()
    env.reset()
    for action in played(WIPE_OUT).actions:
        env.step(action)
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert env.observe("player_0")["observation"].sum((0, 1)).tolist() == [13, 0]
    assert env.observe("player_1")["observation"].sum((0, 1)).tolist() == [0, 13]


@pytest.mark.parametrize("name", ["flipsix/Reversi-v0", "flipsix/Connect6-v0"])
def test_gymnasiums_check_passes(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("colour", ["black", "white"])
@pytest.mark.parametrize(("name", "size"), [("flipsix/Reversi-v0", 8), ("flipsix/Connect6-v0", 11)])
def test_a_random_agent_loses_to_a_level_the_same_way_for_a_seed(name, size, colour):
    env = gymnasium.make(name, size=size, level=6, colour=colour)

    def episode():
        (_, info), terminated = env.reset(seed=1), False
        env.action_space.seed(1)
        while not terminated:
            _, reward, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
        return reward, env.unwrapped.game

    reward, game = episode()
    assert (reward, game.is_over()) == (-1, True)
    assert episode() == (reward, game)


def test_a_copy_of_an_episode_goes_on_and_an_illegal_action_ends_one():
    env = gymnasium.make("flipsix/Reversi-v0", colour="black")
    env.reset(seed=1)
    other = copy.deepcopy(env)
    assert (other.step(37)[0] == env.step(37)[0]).all()
    legal = np.flatnonzero(env.unwrapped.action_masks())[0]
    assert (env.step(0)[1:3], env.step(legal)[1:3]) == ((-1, True), (0, True))
