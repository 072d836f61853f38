"""SGF FF[4], the Smart Game Format, and the dialects that servers and editors write.

Arno Hollosi, "SGF File Format FF[4]", 1997. Reading goes through encoding, syntax, tree and
reader. To annotate a record, `parse` its `sgf`, change the tree, and write that with `format_tree`.
"""
