"""Where `--fp fused` rounds a product and a sum once."""

from .tree import Assign, Binary, Call, Expr, Node, Step, Swizzle, Unary


def unwrapped(node: Expr) -> Expr:
    """A unary `+` and a scalar's `.x` do not hide a product; a cast does."""
    if isinstance(node, Unary) and node.op == "+":
        return unwrapped(node.operand)
    if isinstance(node, Swizzle) and node.of.type.width == node.type.width == 1:
        return unwrapped(node.of)
    return node


def fused_product(node: Binary) -> Binary | None:
    if node.op in ("+", "-") and node.type.base.floating:
        for operand in map(unwrapped, (node.left, node.right)):
            if isinstance(operand, Binary) and operand.op == "*" and operand.type == node.type:
                return operand
    return None


def fusion_is_open(node: Node) -> bool:
    """Whether the translator is free to fuse this very operation or not."""
    if isinstance(node, Assign) and node.op in ("+", "-"):
        if _is_product(unwrapped(node.value)) and node.value.type.width > node.place.type.width:
            return True  # The sum may be taken at either width.
        node = Binary(node.op, node.place, node.value)
    if not isinstance(node, Binary) or fused_product(node) is None:
        return False
    return node.contains(Assign, Step, Call)


def _is_product(node: Expr) -> bool:
    return isinstance(node, Binary) and node.op == "*" and node.type.base.floating
