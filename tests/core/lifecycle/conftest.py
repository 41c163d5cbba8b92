from tests.support.prepared import all_landed, one_built, prepared, two_built, two_landed

__all__ = ["all_landed", "one_built", "prepared", "two_built", "two_landed"]
