"""Trains sb3-contrib's MaskablePPO at Connect 4, until it is stronger than `easy`.

Run it after `pip install . sb3-contrib`.
"""

import time
from typing import Any

from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import parlour

# Four random moves start each game, as they do by default in `compare`.
GAME = "connect4:opening=4"
STEPS_BETWEEN_TESTS = 200_000


def main() -> None:
    envs = DummyVecEnv([lambda: parlour.make(GAME, opponent="easy")] * 64)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        learning_rate=1e-3,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128]},
        seed=1,
    )

    def ppo(observations: NDArray[Any], masks: NDArray[Any]) -> Any:
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    start = time.monotonic()
    while True:
        model.learn(STEPS_BETWEEN_TESTS, reset_num_timesteps=False)
        result = parlour.compare(GAME, parlour.Policy(ppo), "easy", seed=model.num_timesteps)
        print(f"{model.num_timesteps:,} steps, {time.monotonic() - start:.0f} s: {result.verdict}")
        if result.prefer == "ppo":
            print(result)
            return


if __name__ == "__main__":
    main()
