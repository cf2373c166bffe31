"""What frontends/export.py compares with a module: an exported program, and a package of one."""

# /// target
# [export]
# stage = "capture"
# is_front_end = true
# [export.contract]
# returns_copies = true
# [aoti]
# is_front_end = true
# [aoti.contract]
# returns_copies = true
# ///
