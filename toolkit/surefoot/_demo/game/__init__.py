"""The rules of `surefoot play`, with y up. They use the public API, and know nothing of Panda3D."""
