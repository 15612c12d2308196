"""`CollisionManager`, which joins the layers below into one object."""
