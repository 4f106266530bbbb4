"""Reads the plans of classic Spark from its JVM."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .plans import build_column_lookup


class ClassicPlans:
    """Reads plans that the JVM has already analysed.

    Py4J calls for each node would be too slow on a deep plan, so the JVM maps one of
    its own getters over all nodes and returns the results joined.
    """

    CATALYST = "org.apache.spark.sql.catalyst."
    # A Py4J reply of over 8 kB waits 40 ms for a delayed TCP acknowledgement.
    STRINGS_PER_REPLY = 80
    TOP_NODE_COUNT = 8

    def __init__(self, gateway: Any) -> None:
        self.gateway = gateway
        self._functions: dict[str, Any] = {}
        self._dataset_companion: Any = None

    def count_created_frames(self, major_version: int) -> int:
        """Returns how many Datasets the JVM has created."""
        if self._dataset_companion is None:
            package = "org.apache.spark.sql." + ("classic." if major_version >= 4 else "")
            companion = getattr(self.gateway.jvm, package + "Dataset$")
            self._dataset_companion = getattr(companion, "MODULE$")
        # Py4J converts the `AtomicLong` to an `int`.
        return int(self._dataset_companion.curId())

    def get_key(self, frame: Any) -> str:
        return str(frame._jdf._target_id)

    def iterate_nodes(self, frame: Any) -> Iterator[tuple[str, str]]:
        identify = self._get_scala_function(
            "org.apache.commons.lang3.ObjectUtils",
            "identityToString",
            "java.lang.Object",
        )
        for node in self._fetch_strings(frame._jdf.logicalPlan().map(identify)):
            kind, _, node_id = node.rpartition(".")[2].partition("@")
            yield kind, node_id

    def look_up_columns(self, frame: Any, names: list[str]) -> dict[str, Any]:
        """Returns the frame's columns, and which of `names` exist in any node of its plan."""
        output = self._get_scala_function(self.CATALYST + "plans.QueryPlan", "output")
        name = self._get_scala_function(self.CATALYST + "expressions.Attribute", "name")
        identity = self._get_scala_function(
            "java.util.Objects", "requireNonNull", "java.lang.Object"
        )
        plan = frame._jdf.logicalPlan()
        columns = list(self._fetch_strings(plan.output().iterator().map(name)))

        def search_attributes(attributes: Any) -> dict[str, Any]:
            return build_column_lookup(
                columns, names, self._fetch_strings(attributes.map(name).toSet().iterator())
            )

        # A valid name is usually near the root, so search the whole plan only on a miss.
        top_lookup = search_attributes(
            plan.map(identity).take(self.TOP_NODE_COUNT).iterator().flatMap(output)
        )
        return (
            top_lookup
            if all(top_lookup["existed"].values())
            else search_attributes(plan.flatMap(output).iterator())
        )

    def _fetch_strings(self, strings: Any) -> Iterator[str]:
        groups = strings.grouped(self.STRINGS_PER_REPLY)
        while groups.hasNext():
            group = groups.next().mkString("\0").split("\0")
            yield from group
            if len(group) < self.STRINGS_PER_REPLY:
                return

    def _get_scala_function(self, owner: str, method: str, *parameters: str) -> Any:
        """Wraps a Java method as a Scala function of its receiver or only argument."""
        if method not in self._functions:
            gateway = self.gateway

            def get_java_class(name: str) -> Any:
                return getattr(gateway.jvm, name)

            types = gateway.new_array(get_java_class("java.lang.Class"), len(parameters))
            for index, parameter in enumerate(parameters):
                types[index] = get_java_class(parameter)._java_lang_class
            lookup = get_java_class("java.lang.invoke.MethodHandles").publicLookup()
            handle = lookup.unreflect(
                get_java_class(owner)._java_lang_class.getMethod(method, types)
            )
            proxies = get_java_class("java.lang.invoke.MethodHandleProxies")
            function = get_java_class("scala.Function1")._java_lang_class
            self._functions[method] = proxies.asInterfaceInstance(function, handle)
        return self._functions[method]
