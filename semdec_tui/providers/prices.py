"""What tokens cost, in dollars. A price that is unknown is None, never zero."""

from collections.abc import Mapping

from semdec_tui.providers.routes import Route


def priced(route: Route, usage: Mapping[str, float]) -> float | None:
    """By the alias's own price, or else the list price in `genai-prices`."""
    if route.price == (0, 0) or (route.believes_zero_cost and not route.provider.hosted):
        return 0.0
    if "prompt_tokens" not in usage or "completion_tokens" not in usage:
        return None
    read, written = int(usage["prompt_tokens"]), int(usage["completion_tokens"])
    if route.price:
        return (read * route.price[0] + written * route.price[1]) / 1e6
    if not route.provider.hosted:
        return None
    from genai_prices import Usage, calc_price  # a quarter of a second, which only some runs need

    provider = route.provider.priced_as or route.provider.name
    try:
        cached = min(read, int(usage.get("cached_tokens", 0)))
        tokens = Usage(input_tokens=read, output_tokens=written, cache_read_tokens=cached)
        name = route.model.requested.removeprefix("models/")  # as Gemini lists them
        price = calc_price(tokens, name, provider_id=provider)
    except (LookupError, ValueError):
        return None
    return float(price.total_price) or None
