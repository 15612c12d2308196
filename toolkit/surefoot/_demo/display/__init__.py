"""What draws `surefoot play` and reads its keys. Only this package imports Panda3D."""
