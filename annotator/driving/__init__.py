"""Kinematics, actions, questions, paths, cameras and scores, as pure functions."""
