import type { components, paths } from "./schema.gen";

type Schemas = components["schemas"];
type PostedTo<Path extends keyof paths> = paths[Path] extends {
  post: { requestBody: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;

export type Canvas = Schemas["Canvas"];
export type Graph = Canvas["graph"];
export type GraphNode = NonNullable<Graph["nodes"]>[number];
export type GraphEdge = NonNullable<Graph["edges"]>[number];
export type NodeKind = GraphNode["kind"];
export type NodeOf<Kind extends NodeKind> = Extract<GraphNode, { kind: Kind }>;
export type EdgeOf<Kind extends GraphEdge["kind"]> = Extract<GraphEdge, { kind: Kind }>;
export type Case = NonNullable<NonNullable<NodeOf<"branch">["config"]>["cases"]>[number];
export type Condition = Schemas["Condition"];
export type IdleSetting = Schemas["IdleSetting"];
export type Problem = Schemas["Problem"];

export type ExecutionEvent = Schemas["EventPage"]["items"][number];
export type EventOf<Type extends ExecutionEvent["type"]> = Extract<ExecutionEvent, { type: Type }>;
export type Execution = Schemas["Execution"];
export type Summary = Schemas["Summary"];
export type Progress = Schemas["Progress"];
export type Approval = Schemas["Approval"];
export type ListedApproval = Schemas["ListedApproval"];
export type Verdict = PostedTo<"/api/approvals/{approval_id}">;
export type Attachment = Schemas["Attachment"];

export type Setup = Schemas["Setup"];
export type Step = Schemas["TranscriptStep"];
export type Comparison = Schemas["Comparison"];
export type Influence = Schemas["Influence"];
export type Batch = Schemas["Batch"];
export type BatchRow = Schemas["BatchRow"];
export type TableChoice = Schemas["TableChoice"];
export type TablePreview = Schemas["TablePreview"];

export type CaseSet = Schemas["CaseSet"];
export type SetEntry = Schemas["SetEntry"];
export type EvaluationCase = Schemas["EvaluationCase-Output"];
export type CaseTurn = Schemas["CaseTurn-Output"];
export type Check = Schemas["Check-Output"];
export type ToolAnswer = Schemas["Answer-Output"];
export type EvaluationRequest = Schemas["EvaluationRequest"];
export type Evaluation = Schemas["Evaluation"];
export type CaseResult = Schemas["CaseResult"];
export type TurnResult = Schemas["TurnResult"];
export type Finding = Schemas["Finding"];
export type Requirement = Schemas["Requirement"];

export type Memory = Schemas["Memory"];
export type MemoryAction = PostedTo<"/api/memory/bulk">["action"];
export type Message = Schemas["Message"];
export type Sentence = Schemas["Sentence"];
export type Quote = Schemas["Quote"];
export type Said = Schemas["Said"];
export type Passage = Schemas["Passage"];
export type DocumentEntry = Schemas["DocumentEntry"];
export type DocumentText = Schemas["DocumentText"];
export type DocumentReport = Schemas["DocumentReport"];
export type RecalledItem = Schemas["RecalledItem"];
export type Added = Schemas["Added"];
export type Source = Schemas["Source"];
export type Conflict = Schemas["Conflict"];
export type Decision = PostedTo<"/api/conflicts/{conflict_id}/resolve">;
export type Pool = Schemas["PoolOverview"];
export type Facet = Schemas["Facet"];
export type HealthPart = Schemas["HealthPart"];
export type Lineage = Schemas["Lineage"];
export type Network = Schemas["Network"];
export type RunMemory = Schemas["RunMemory"];
export type FailedNode = Schemas["FailedNode"];
export type ImportPreview = Schemas["ImportPreview"];
export type SubjectSummary = Schemas["SubjectSummary"];
export type ImportReport = Schemas["ImportReport"];
export type Choice = Schemas["Choice"];
export type MemoryQuery = paths["/api/memory"]["get"]["parameters"]["query"];
export type MessageQuery = paths["/api/memory/messages"]["get"]["parameters"]["query"];

export type ProviderChoice = Schemas["ProviderChoice"];
export type ProviderStatus = Schemas["ProviderStatus"];
export type ProviderCheck = Schemas["ProviderCheck"];
export type ListedProvider = Schemas["ListedProvider"];
export type KindInfo = Schemas["KindInfo"];
export type LocalModelStatus = Schemas["LocalModelStatus"];
export type ModelChoice = Schemas["ModelChoice-Input"];
export type RoleChoice = Schemas["RoleChoice"];
export type RoleModel = Schemas["RoleModel"];

export type Totals = Schemas["Totals"];
export type UsageRow = Schemas["UsageRow"];
export type UsageQuery = paths["/api/usage"]["get"]["parameters"]["query"];
export type Budget = Schemas["Budget"];
export type Price = Schemas["Price"];

export type User = Schemas["User"];
export type ApiKey = Schemas["ApiKey"];
export type CanvasEntry = Schemas["CanvasEntry"];
export type Org = Schemas["Org"];
export type Role = Org["role"];
export type OrgTrigger = Schemas["OrgTrigger"];
export type Member = Schemas["Member"];
export type Offer = Schemas["Offer"];
export type Invitation = Schemas["Invitation"];
export type Issued = Schemas["Issued"];
export type AuditEntry = Schemas["Entry"];
export type Proposal = Schemas["Proposal"];

export type Tool = Schemas["ToolInfo"];
export type Action = Schemas["Action"];
export type Thread = Schemas["Thread"];
export type Turn = TurnPage["items"][number];
export type TurnPage = Schemas["Page_Turn_"];
export type Task = Schemas["Task"];
export type TaskChange = Schemas["TaskChange"];
export type Project = Schemas["Project"];
export type ProfileEntry = Schemas["ProfileEntry"];
export type ProfileValue = Schemas["ProfileValue"];
export type GoogleStatus = Schemas["GoogleStatus"];
export type McpServer = Schemas["Server"];
export type NewSecret = Schemas["NewSecret"];
export type NewPreapproval = Schemas["NewPreapproval"];

export type Trigger = Schemas["Trigger"];
export type TriggerSetup = Trigger["config"];
export type Webhook = Schemas["Webhook-Output"];
export type Schedule = Schemas["Schedule-Output"];
export type Published = Schemas["Published"];
export type TriggeredRun = Schemas["TriggeredRun"];
export type TriggerFailure = Schemas["Failure"];

export type ChatSettings = Schemas["ChatSettings"];
export type ChatConfig = ChatSettings["config"];
export type ChatInfo = Schemas["ChatInfo"];
export type VisitorMessage = Schemas["VisitorMessage"];
export type VisitorTurn = Schemas["VisitorTurn"];
export type ReplyEvent = Schemas["ReplyEvent"];
