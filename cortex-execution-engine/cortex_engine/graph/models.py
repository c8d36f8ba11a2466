"""Graph format 1. Any graph of this shape can be saved; `problems` says whether it can run."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from cortex_core.providers.schemas import in_required_order
from cortex_memory.models import MAX_SUBJECT_CHARS

MAX_NODES = 2_000
MAX_EDGES = 10_000
MAX_INPUT_CHARS = 500_000
MAX_PROMPT_CHARS = 100_000
MAX_ATTACHMENTS = 100
MAX_BATCH_ROWS = 1_000
MAX_ROUNDS = 1_000
MAX_CONCURRENCY = 16
MAX_AGENT_STEPS = 50
MAX_AGENT_TOOLS = 64
MAX_RETRIES = 10
MAX_RETRY_SECONDS = 60
ELSE = "else"
ERROR = "error"


def _not_reserved(node_id: str) -> str:
    if node_id in ("input", "subject"):
        raise ValueError(f"'{node_id}' is a prompt variable and cannot be a node's id")
    return node_id


NodeId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$"), AfterValidator(_not_reserved)]
ToolName = Annotated[str, Field(max_length=200)]
Input = Annotated[str, Field(max_length=MAX_INPUT_CHARS)]
Subject = Annotated[
    Annotated[str, Field(max_length=MAX_SUBJECT_CHARS)] | None,
    AfterValidator(lambda subject: (subject or "").strip() or None),
]


class GraphPart(BaseModel):
    # Fields this version does not know are kept, so that saving never loses them.
    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)


class Position(GraphPart):
    x: float
    y: float


class BaseNode(GraphPart):
    id: NodeId
    name: str | None = Field(default=None, max_length=200)
    position: Position | None = None

    @property
    def label(self) -> str:
        return self.name or self.id


class Retry(GraphPart):
    times: int = Field(default=2, ge=0, le=MAX_RETRIES)  # Further attempts.
    seconds: float = Field(default=1, ge=0, le=MAX_RETRY_SECONDS)  # The first wait. Each doubles.


class StepConfig(GraphPart):
    retry: Retry | None = None
    on_error: Literal["continue", "stop"] = "continue"
    hides_input: bool = False  # What follows gets its text in place of the input, and no files.


class TriggerConfig(StepConfig):
    input: Input = ""
    subject: Subject = None
    attachment_ids: list[UUID] = Field(default=[], max_length=MAX_ATTACHMENTS)
    # Offered for "once per file". No single run uses them.
    batch_attachment_ids: list[UUID] = Field(default=[], max_length=MAX_BATCH_ROWS)
    number_lines: bool = False  # Lets agents cite a file's lines.


class Fallback(GraphPart):
    provider: str | None = Field(default=None, max_length=100)  # A name. None is the default one.
    model: str | None = Field(default=None, max_length=200)


class ModelConfig(Fallback, StepConfig):
    """For a node that asks a model."""

    fallback: Fallback | None = None


class AgentConfig(ModelConfig):
    prompt: str = Field(default="", max_length=MAX_PROMPT_CHARS)
    private_memory: bool = False
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1, le=1_000_000)
    recall_limit: int = Field(default=8, ge=1, le=50)
    recall_tokens: int = Field(default=1_200, ge=50, le=100_000)
    output_schema: Annotated[dict[str, Any] | None, AfterValidator(in_required_order)] = None
    tools: list[ToolName] = Field(default=[], max_length=MAX_AGENT_TOOLS)
    max_steps: int = Field(default=6, ge=1, le=MAX_AGENT_STEPS)  # Turns in which it may call tools.


Op = Literal[
    "contains",
    "not_contains",
    "equals",
    "not_equals",
    "starts_with",
    "ends_with",
    "gt",
    "gte",
    "lt",
    "lte",
    "model",  # `value` describes, in words, the texts that match.
]


class Condition(GraphPart):
    op: Op
    value: Annotated[str, Field(max_length=2_000)] | bool | int | float = ""
    field: str | None = Field(default=None, max_length=200)  # In JSON text: "order.items.0.price"
    match_case: bool = False


class Case(GraphPart):
    label: str = Field(default="", max_length=100)
    when: Condition


class BranchConfig(ModelConfig):
    cases: list[Case] = Field(default=[], max_length=100)


class TextConfig(StepConfig):
    text: str = Field(default="", max_length=MAX_PROMPT_CHARS)


class CodeConfig(StepConfig):
    code: str = Field(default="", max_length=MAX_PROMPT_CHARS)


class ApprovalConfig(StepConfig):
    message: str | None = Field(default=None, max_length=MAX_PROMPT_CHARS)


class ToolConfig(StepConfig):
    tool: ToolName = ""
    arguments: dict[str, Any] = {}  # Variables in their strings are replaced.
    literal: list[str] = []  # The arguments in which they are not.
    assumptions: list[str] = Field(default=[], max_length=20)  # Shown to whoever approves.


class PipelineConfig(StepConfig):
    canvas_id: UUID | None = None


class LoopConfig(PipelineConfig, ModelConfig):
    mode: Literal["until", "each"] = "until"
    max_rounds: int | None = Field(default=None, ge=1, le=MAX_ROUNDS)
    until: Condition | None = None  # Without one, it runs to the cap.
    items_field: str | None = Field(default=None, max_length=200)
    concurrency: int = Field(default=4, ge=1, le=MAX_CONCURRENCY)

    @property
    def cap(self) -> int:
        return self.max_rounds or (3 if self.mode == "until" else 100)


class MemoryConfig(GraphPart):
    pool_id: UUID | None = None  # None is the canvas's own pool.


class TriggerNode(BaseNode):
    kind: Literal["trigger"]
    config: TriggerConfig = TriggerConfig()


class AgentNode(BaseNode):
    kind: Literal["agent"]
    config: AgentConfig = AgentConfig()


class MemoryNode(BaseNode):
    kind: Literal["memory"]
    config: MemoryConfig = MemoryConfig()


class OutputNode(BaseNode):
    kind: Literal["output"]


class BranchNode(BaseNode):
    kind: Literal["branch"]
    config: BranchConfig = BranchConfig()


class TextNode(BaseNode):
    kind: Literal["text"]
    config: TextConfig = TextConfig()


class CodeNode(BaseNode):
    kind: Literal["code"]
    config: CodeConfig = CodeConfig()


class ApprovalNode(BaseNode):
    kind: Literal["approval"]
    config: ApprovalConfig = ApprovalConfig()


class ToolNode(BaseNode):
    kind: Literal["tool"]
    config: ToolConfig = ToolConfig()


class PipelineNode(BaseNode):
    kind: Literal["pipeline"]
    config: PipelineConfig = PipelineConfig()


class LoopNode(BaseNode):
    kind: Literal["loop"]
    config: LoopConfig = LoopConfig()


NodeKind = Literal[
    "trigger", "agent", "output", "branch", "approval", "tool", "pipeline", "loop", "text", "code"
]
Nesting = PipelineNode | LoopNode
ModelUser = AgentNode | BranchNode | LoopNode
Fallible = AgentNode | BranchNode | ApprovalNode | ToolNode | TextNode | CodeNode | Nesting
RunnableNode = TriggerNode | OutputNode | Fallible
Node = Annotated[RunnableNode | MemoryNode, Field(discriminator="kind")]


def conditions_of(node: Node) -> list[Condition]:
    if isinstance(node, BranchNode):
        return [case.when for case in node.config.cases]
    if isinstance(node, LoopNode) and node.config.mode == "until" and node.config.until:
        return [node.config.until]
    return []


def asks_a_model(node: BranchNode | LoopNode) -> bool:
    return any(condition.op == "model" for condition in conditions_of(node))


class BaseEdge(GraphPart):
    id: str | None = Field(default=None, max_length=200)
    source: str = Field(max_length=64)
    target: str = Field(max_length=64)


class MessageEdge(BaseEdge):
    kind: Literal["message"]
    case: str | None = Field(default=None, max_length=100)  # A branch's label, or "error".


def is_error_edge(edge: MessageEdge, source: Node) -> bool:
    """A branch may have a case of that name, which then comes first."""
    cases = source.config.cases if isinstance(source, BranchNode) else []
    return edge.case == ERROR and all(case.label != ERROR for case in cases)


class MemoryEdge(BaseEdge):
    """An agent's permission on a pool. Either end may be the source."""

    kind: Literal["memory"]
    access: Literal["read", "write", "read_write"] = "read_write"
    after_writers: bool = False


Edge = Annotated[MessageEdge | MemoryEdge, Field(discriminator="kind")]


class Graph(GraphPart):
    format: Literal[1] = 1
    nodes: list[Node] = Field(default=[], max_length=MAX_NODES)
    edges: list[Edge] = Field(default=[], max_length=MAX_EDGES)

    @property
    def trigger(self) -> TriggerNode | None:
        return next((node for node in self.nodes if isinstance(node, TriggerNode)), None)

    @property
    def trigger_config(self) -> TriggerConfig:
        return self.trigger.config if self.trigger else TriggerConfig()

    @property
    def nestings(self) -> list[Nesting]:
        return [node for node in self.nodes if isinstance(node, Nesting)]

    @property
    def named_pools(self) -> dict[UUID, MemoryNode]:
        """The pools it names, each with a node that does. Whoever runs it needs access to all."""
        pools = (node for node in self.nodes if isinstance(node, MemoryNode))
        return {node.config.pool_id: node for node in pools if node.config.pool_id}

    @property
    def named_tools(self) -> list[tuple[AgentNode | ToolNode, str]]:
        agents = (node for node in self.nodes if isinstance(node, AgentNode))
        return [
            *((node, node.config.tool) for node in self.nodes if isinstance(node, ToolNode)),
            *((agent, name) for agent in agents for name in agent.config.tools),
        ]

    @property
    def model_users(self) -> list[ModelUser]:
        return [
            node
            for node in self.nodes
            if isinstance(node, AgentNode)
            or (isinstance(node, BranchNode | LoopNode) and asks_a_model(node))
        ]

    def workings(self) -> dict[str, Any]:
        """All of it but its layout."""
        return self.model_dump(mode="json", exclude={"nodes": {"__all__": {"position"}}})

    def document(self) -> dict[str, Any]:
        """The graph as its author wrote it, with no defaults filled in."""
        return self.model_dump(mode="json", exclude_unset=True)
