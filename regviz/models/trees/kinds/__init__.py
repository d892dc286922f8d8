"""The models that are made of trees."""
