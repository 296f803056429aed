# Every type that the graph may hold, and the rules between them. docs/graph.md explains each key.

eventTypes:
  [decision, issue, incident, fix, preference, plan, risk, insight, action_item, conversation_summary,
   constraint, requirement, milestone, blocker, dependency, assumption, retrospective, follow_up]

# A note of an unknown type is stored as this one, and the reply says so.
defaultEventType: insight

eventTypeAliases:
  issue: [problem, error, bug]
  incident: [outage]
  fix: [solution, workaround]
  action_item: [todo, next_step, task]
  constraint: [limitation, guardrail]
  requirement: [spec, acceptance_criteria]
  milestone: [deadline, target]
  blocker: [roadblock, stuck]
  dependency: [depends_on, upstream]
  assumption: [hypothesis]
  retrospective: [lesson, postmortem]
  follow_up: [followup, next_action]

entityTypes:
  [Person, FamilyMember, Friend, Team, Organization, Location,
   Project, Task, Plan, Milestone, Issue, Incident, Fix, Decision, Action, Risk, Blocker, Assumption,
   Event, Schedule, Date, Habit, HealthItem, FinanceItem, Preference,
   Concept, Resource, Document, ConfigFile, Case, Pattern, Pet, Role, Thing, Tech]

# In a relation that a caller supplies, these pass every rule, as an entity with no type does.
looseEntityTypes: [Pet, Role, Thing, Tech]

entityTypeAliases:
  Person: [user, colleague, 人, 人物]
  Team: [group, 团队]
  Organization: [company, organisation, org, 公司]
  Location: [place, city, country, 地点]
  Project: [product, 项目]
  Task: [ticket, todo, work_item, 任务]
  Milestone: [release, 里程碑]
  Issue: [bug, problem, 问题]
  Incident: [outage, 事故]
  Fix: [solution, patch]
  Resource: [tool, service, technology, system, 资源]
  Document: [doc, 文档]

relationTypes:
  [depends_on, blocks, unblocks, causes, impacts, resolves, encountered_bug, solved_with, uses_tech,
   integrates_with, migrates_to, replaced_by, has_subtask, belongs_to, owned_by, implements, requires,
   plans_to, planned_for, scheduled_for, references, documents, defined_in, configured_in, supports,
   conflicts_with, duplicates, supersedes, assigned_to, reviewed_by, approved_by, rejected_by, reported_by,
   works_at, member_of, lives_in, cares_for, pays_for, prefers, has_spouse, has_child, birthday_on,
   anniversary_on, related_to, works_as, studies_at, reports_to, has_partner, has_sibling, has_pet,
   allergic_to, follows_diet, likes, dislikes, visited]

# Other names that read in the same direction.
relationTypeAliases:
  depends_on: [dependency, 依赖于, 依赖, 取决于]
  blocks: [阻塞, 卡住]
  unblocks: [unblock, 解除阻塞]
  causes: [导致, 引起]
  impacts: [impact, affects, 影响]
  resolves: [fixes, 解决, 修复]
  encountered_bug: [bug, encountered_issue, 遇到报错]
  solved_with: [fix_with, solve_with, solved_by, 通过]
  uses_tech: [use_tech, tech_stack, technology, uses, 使用技术]
  integrates_with: [integrate_with, 集成]
  migrates_to: [migrate_to, 迁移到]
  replaced_by: [replace_by, replace_with, 被替代]
  has_subtask: [child_task, 子任务]
  belongs_to: [belongs, part_of, 属于, 归属]
  owned_by: [由]
  implements: [implement, 实现]
  requires: [need, 需要]
  plans_to: [plan_to, 计划做, 打算]
  planned_for: [plan_for, 计划于]
  scheduled_for: [schedule_for, 安排在, 约在]
  references: [refer_to, 参考, 引用]
  documents: [记录]
  defined_in: [defined_by, 定义于]
  configured_in: [config_in, 配置于]
  supports: [support, 支持]
  conflicts_with: [conflict_with, 冲突, 矛盾]
  duplicates: [duplicate_of, 重复]
  supersedes: [取代]
  assigned_to: [assign_to, 分配给]
  reviewed_by: [review_by]
  approved_by: [approve_by]
  rejected_by: [reject_by]
  reported_by: [report_by]
  works_at: [works_for, 就职于]
  lives_in: [located_in, 住在, 居住在]
  cares_for: [care_for, 照顾, 看护]
  pays_for: [pay_for, 支付, 付款]
  prefers: [preference_for, 偏好, 更喜欢]
  has_spouse: [spouse, wife_of, husband_of, 配偶]
  has_child: [parent_of, 孩子]
  birthday_on: [birthday, born_on, 生日]
  anniversary_on: [anniversary, married_on, 纪念日]
  related_to: [linked_to]
  works_as: [担任, 职位]
  studies_at: [就读于]
  reports_to: [汇报给]
  has_partner: [partner_of, 伴侣]
  has_sibling: [sibling_of]
  has_pet: [宠物]
  allergic_to: [过敏]
  likes: [喜欢]
  dislikes: [讨厌]
  visited: [去过]

# Names that read the other way: "A blocked_by B" is stored as "B blocks A".
inverseRelationAliases:
  blocks: [blocked_by]
  causes: [caused_by]
  resolves: [resolved_by, fixed_by]
  encountered_bug: [bug_on]
  has_subtask: [subtask_of]
  owned_by: [owner_of, owns, 负责]
  documents: [documented_by]
  supersedes: [superseded_by]
  reviewed_by: [评审]
  approved_by: [批准]
  rejected_by: [拒绝]
  reported_by: [报告]
  has_child: [child_of]

# Which entity types a relation may join. An entity with no type passes, as does a relation with no rule.
relationRules:
  - type: owned_by
    fromTypes: [Project, Task, Plan, Milestone, Issue, Incident, Fix, Action, Blocker, Risk, Decision,
                Resource, Document, Event]
    toTypes: &owners [Person, Team]
  - type: assigned_to
    fromTypes: [Task, Issue, Incident, Fix, Action, Blocker, Risk, Decision]
    toTypes: *owners
  - type: blocks
    fromTypes: [Project, Task, Plan, Milestone, Issue, Incident, Fix, Action, Blocker, Risk, Decision]
    toTypes: [Project, Task, Plan, Milestone, Event]
  - type: depends_on
    fromTypes: [Project, Task, Plan, Milestone, Issue, Fix, Action, Resource, Event]
    toTypes: [Project, Task, Plan, Milestone, Issue, Fix, Action, Decision, Resource]
  - type: unblocks
    fromTypes: [Fix, Action, Decision]
    toTypes: [Project, Milestone, Task, Issue, Blocker]
  - type: causes
    fromTypes: [Issue, Incident, Risk, Assumption]
    toTypes: [Issue, Incident, Risk, Blocker]
  - type: impacts
    fromTypes: [Issue, Incident, Risk, Task, Project, Event]
    toTypes: [Task, Project, Issue, Milestone, Event, Resource]
  - type: resolves
    fromTypes: [Fix, Decision, Action, Task]
    toTypes: [Issue, Incident, Blocker, Risk]
  - type: solved_with
    fromTypes: [Issue, Incident, Blocker, Task]
    toTypes: [Fix, Action, Decision, Resource, Document]
  - type: belongs_to
    fromTypes: [Task, Milestone, Plan, Issue, Incident, Fix, Action, Blocker, Risk, Decision, Document]
    toTypes: [Project, Plan, Milestone, Event]
  - {type: encountered_bug, fromTypes: [Project, Task, Action], toTypes: [Issue, Incident, Blocker]}
  - type: uses_tech
    fromTypes: [Project, Task, Fix, Action]
    toTypes: [Tech, Resource, Document, ConfigFile, Project]
  - {type: integrates_with, fromTypes: [Project, Task, Resource], toTypes: [Project, Resource]}
  - {type: migrates_to, fromTypes: [Project, Task, Resource, ConfigFile], toTypes: [Project, Resource, ConfigFile]}
  - {type: replaced_by, fromTypes: &replaceable [Project, Task, Resource, Fix], toTypes: *replaceable}
  - {type: has_subtask, fromTypes: [Project, Plan, Milestone, Task], toTypes: [Task]}
  - {type: implements, fromTypes: [Task, Fix, Project, Document], toTypes: [Plan, Milestone, Concept]}
  - type: requires
    fromTypes: [Task, Fix, Project, Issue, Plan]
    toTypes: [Task, Resource, Document, ConfigFile, Date]
  - {type: planned_for, fromTypes: [Project, Task, Plan, Milestone], toTypes: [Date, Schedule, Milestone]}
  - {type: scheduled_for, fromTypes: [Project, Task, Event, Plan, Milestone], toTypes: [Date, Schedule]}
  - type: references
    fromTypes: [Task, Issue, Incident, Fix, Document, Project]
    toTypes: [Document, Resource, ConfigFile]
  - type: documents
    fromTypes: [Document, Project, Task]
    toTypes: [Issue, Incident, Fix, Decision, Event, Case, Pattern]
  - {type: defined_in, fromTypes: [Task, Issue, Fix, Pattern, Case], toTypes: [Document, ConfigFile]}
  - {type: configured_in, fromTypes: [Task, Fix, Resource, Project], toTypes: [ConfigFile, Document]}
  - {type: supports, fromTypes: [Resource, Project, Task, Fix], toTypes: [Task, Project, Issue, Fix]}
  - {type: conflicts_with, fromTypes: &clashing [Task, Plan, Resource, ConfigFile, Issue], toTypes: *clashing}
  - {type: duplicates, fromTypes: &repeatable [Issue, Incident, Task, Fix, Document], toTypes: *repeatable}
  - {type: supersedes, fromTypes: &revisable [Fix, Decision, Document, Plan, Task], toTypes: *revisable}
  - {type: reviewed_by, fromTypes: &reviewable [Fix, Task, Document, Decision], toTypes: *owners}
  - {type: approved_by, fromTypes: *reviewable, toTypes: *owners}
  - {type: rejected_by, fromTypes: *reviewable, toTypes: *owners}
  - {type: reported_by, fromTypes: [Issue, Incident, Risk, Blocker], toTypes: *owners}
  - {type: works_at, fromTypes: &people [Person, FamilyMember, Friend], toTypes: [Organization, Team, Location]}
  - {type: member_of, fromTypes: *people, toTypes: [Organization, Team, Project]}
  - {type: lives_in, fromTypes: *people, toTypes: [Location]}
  - {type: cares_for, fromTypes: *people, toTypes: *people}
  - {type: pays_for, fromTypes: *people, toTypes: [Person, FamilyMember, Friend, FinanceItem]}
  - {type: prefers, fromTypes: *owners, toTypes: [Preference, Resource, Project, Location, Pattern]}
  - {type: has_spouse, fromTypes: *people, toTypes: *people}
  - {type: has_child, fromTypes: *people, toTypes: *people}
  - {type: birthday_on, fromTypes: *people, toTypes: [Date]}
  - {type: anniversary_on, fromTypes: *people, toTypes: [Date]}
  - {type: works_as, fromTypes: *people, toTypes: [Role, Concept]}
  - {type: studies_at, fromTypes: *people, toTypes: [Organization, Location]}
  - {type: reports_to, fromTypes: *people, toTypes: *people}
  - {type: has_partner, fromTypes: *people, toTypes: *people}
  - {type: has_sibling, fromTypes: *people, toTypes: *people}
  - {type: has_pet, fromTypes: *people, toTypes: [Pet, FamilyMember]}
  - {type: allergic_to, fromTypes: [Person, FamilyMember, Friend, Pet]}
  - {type: follows_diet, fromTypes: [Person, FamilyMember, Friend, Pet]}
  - {type: likes, fromTypes: [Person, FamilyMember, Friend, Pet, Team]}
  - {type: dislikes, fromTypes: [Person, FamilyMember, Friend, Pet, Team]}
  - {type: visited, fromTypes: [Person, FamilyMember, Friend, Team], toTypes: [Location, Organization]}

# A source has one target at a time, so a later fact closes the earlier one.
singleValuedRelations:
  [owned_by, assigned_to, reviewed_by, approved_by, rejected_by, planned_for, scheduled_for, configured_in,
   migrates_to, replaced_by, supersedes, lives_in, has_spouse, birthday_on, anniversary_on, reports_to,
   has_partner]

# The same for facts that are read from text, unless the text says "also". Supplied facts stand side by side.
usuallySingleRelations: [works_at, works_as, studies_at]

# Two relations that cannot both hold from one source to one target. The later closes the earlier.
opposedRelations:
  - [approved_by, rejected_by]
  - [blocks, supports]
  - [blocks, unblocks]
  - [supports, conflicts_with]
  - [duplicates, supersedes]
  - [duplicates, replaced_by]
  - [likes, dislikes]

# A fact of `type` ends the facts of type `ends` that start from its source or its target.
endingRules:
  - {type: resolves, ends: blocks, of: target}
  - {type: solved_with, ends: blocks, of: source}

# Links between notes.
linkTypes: [related_to, elaborates, updates, contradicts, explains]
