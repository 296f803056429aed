// Written by generate.mjs from the OpenAPI document. Do not edit.

export interface paths {
    "/v1/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Search Notes
         * @description The notes that best match a query, best first.
         */
        post: operations["search_notes"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Context
         * @description The relevant memories as text for a prompt, within a token budget.
         */
        post: operations["context"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/profile": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Profile
         * @description The pinned rules and the current facts about a person or project, as text for a prompt.
         */
        post: operations["profile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/graph/query": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Graph
         * @description An entity's neighbours, and a shortest path to another, with the notes behind each edge.
         */
        post: operations["graph"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer Question
         * @description An LLM's answer from the relevant memories, with the notes that it rests on.
         */
        post: operations["answer_question"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Notes
         * @description Notes, newest first.
         */
        get: operations["list_notes"];
        put?: never;
        /**
         * Add Notes
         * @description Stores notes. Each is safe and findable when the reply arrives.
         */
        post: operations["add_notes"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notes/{note_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Note
         * @description One note, with its links.
         */
        get: operations["get_note"];
        put?: never;
        post?: never;
        /**
         * Erase Note
         * @description Erases a note, its history and all that was made from it.
         */
        delete: operations["erase_note"];
        options?: never;
        head?: never;
        /**
         * Edit Note
         * @description Changes the fields that are sent, and keeps the old ones in the note's history.
         */
        patch: operations["edit_note"];
        trace?: never;
    };
    "/v1/notes/{note_id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Note History
         * @description What the note held before each change, newest first.
         */
        get: operations["note_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notes/{note_id}/revert": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Revert Note
         * @description Makes the note what it was at an earlier version. This is itself a new version.
         */
        post: operations["revert_note"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Erase Matching
         * @description Erases every note that passes the filters, and all that was made from those.
         */
        post: operations["erase_matching"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{session}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Erase Session
         * @description Erases every note of a conversation.
         */
        delete: operations["erase_session"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schema": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get Schema
         * @description The schema in force, in the form of a schema file.
         */
        get: operations["get_schema"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Entities
         * @description Entities by name, with their aliases.
         */
        get: operations["list_entities"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/twins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Suggest Twins
         * @description Pairs of names that may be one entity.
         */
        get: operations["suggest_twins"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/merge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Merge Entities
         * @description Makes one name an alias of another.
         */
        post: operations["merge_entities"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/unmerge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Unmerge Entity
         * @description Makes an alias an entity of its own again, with the facts that were stated under that name.
         */
        post: operations["unmerge_entity"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/entities/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Erase Entity
         * @description Erases an entity, its aliases, and every note that mentions or holds one of those names.
         */
        delete: operations["erase_entity"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Timeline
         * @description Every fact that held around an entity, with when it held and the words behind it.
         */
        get: operations["timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conflicts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Conflicts
         * @description Clashes between facts, most recently changed first.
         */
        get: operations["list_conflicts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/conflicts/{conflict_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Decide Conflict
         * @description Accepts or rejects the fact that waits. The opposite decision undoes it.
         */
        post: operations["decide_conflict"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/facts/reject": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reject Fact
         * @description Takes away a fact that was misread from text, for good.
         */
        post: operations["reject_fact"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Jobs
         * @description Jobs that wait, run or have failed, with the cause.
         */
        get: operations["list_jobs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry Jobs
         * @description Runs jobs that failed or were put off again, now.
         */
        post: operations["retry_jobs"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/enrich": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Enrich
         * @description Applies the fact reader and the LLM to the notes that they have not seen, or says what that would cost.
         */
        post: operations["enrich"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Conversations
         * @description Conversations, the latest first.
         */
        get: operations["list_conversations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Turns
         * @description One conversation, from its first turn to its last.
         */
        get: operations["list_turns"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/end": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End Session
         * @description Has a session's events extracted now, rather than when it has gone idle.
         */
        post: operations["end_session"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reflect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reflect
         * @description Turns new turns into events, and new events into rules.
         */
        post: operations["reflect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Rules
         * @description The rules, in the form of CORTEX_RULES.md.
         */
        get: operations["rules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Tools
         * @description Each tool with the JSON Schema of its arguments.
         */
        get: operations["list_tools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Call Tool
         * @description Answers `{success, data}` or `{success, error}`, as Cortex Memory does.
         */
        post: operations["call_tool"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/documents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add Documents
         * @description Imports documents, chat exports or zips, as `notegrove import` does.
         */
        post: operations["add_documents"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add Messages
         * @description Stores the turns of an OpenAI- or Anthropic-style message list that are not stored yet.
         */
        post: operations["add_messages"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/capture": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Capture Turn
         * @description Stores a turn that a coding agent's hook reports, once, however often it is sent.
         */
        post: operations["capture_turn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sync
         * @description Imports what is new in the folders that the configuration names.
         */
        post: operations["sync"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/query": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Read Cursors
         * @description How far these sources have been imported.
         */
        post: operations["read_cursors"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Save Cursor
         * @description Records how far a source has been imported.
         */
        post: operations["save_cursor"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import Notes
         * @description Stores notes, except those whose id or key came this way before, even if they were erased since.
         */
        post: operations["import_notes"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/openclaw/namespace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Chat Namespace
         * @description The namespace that holds the memories of an agent's chat.
         */
        post: operations["chat_namespace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/openclaw/capture": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Capture Turns
         * @description Stores what the user and the assistant said, once, however often it is sent or synced.
         */
        post: operations["capture_turns"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export
         * @description Streams a namespace, or all that the key covers, as JSON Lines. A whole export ends with a line `end`.
         */
        get: operations["export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Restore
         * @description Restores records of an export, and gives a result for each note. Sending them again changes nothing.
         */
        post: operations["restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Keys
         * @description Keys, oldest first, without their secrets.
         */
        get: operations["list_keys"];
        put?: never;
        /**
         * Create Key
         * @description Makes a key for some namespaces. Its secret is in this reply and nowhere else.
         */
        post: operations["create_key"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{key_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke Key
         * @description Revokes a key. Every process refuses it within two seconds.
         */
        delete: operations["revoke_key"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Healthy
         * @description 200 while the process runs, also with Neo4j away. It needs no key.
         */
        get: operations["healthy"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Prometheus Metrics
         * @description For Prometheus. It needs a key that covers all namespaces.
         */
        get: operations["prometheus_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Ready
         * @description 200 once the service can store and search. It needs no key.
         */
        get: operations["ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Status
         * @description What one namespace holds.
         */
        get: operations["status"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Access
         * @description What the caller's key may do in a namespace.
         */
        get: operations["access"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namespaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List Namespaces
         * @description The namespaces that the key covers, by name.
         */
        get: operations["list_namespaces"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namespaces/{namespace}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Erase Namespace
         * @description Erases all that a namespace holds, its audit log included.
         */
        delete: operations["erase_namespace"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Audit Log
         * @description Who changed what, newest first.
         */
        get: operations["audit_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/diagnostics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Diagnostics
         * @description Tries the database, indexes, models, queue and sources.
         */
        get: operations["diagnostics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Access */
        Access: {
            /**
             * Access
             * @enum {string}
             */
            access: "read" | "write";
        };
        /** Answer */
        Answer: {
            /** Answer */
            answer: string;
            /**
             * Note Ids
             * @description The notes that it rests on.
             */
            note_ids: string[];
            /** Abstained */
            abstained: boolean;
            /** Degraded */
            degraded: string[];
            usage: components["schemas"]["Usage"];
        };
        /** AnswerRequest */
        AnswerRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Query
             * @description A question or some words, in any language.
             */
            query: string;
            /**
             * Mode
             * @description `deep` adds a reranker.
             * @default fast
             * @enum {string}
             */
            mode?: "fast" | "deep";
            /**
             * Now
             * @description The moment that decay and words like "last week" count from.
             */
            now?: string | null;
            /**
             * As Of
             * @description Hides what happened after this moment.
             */
            as_of?: string | null;
            filters?: components["schemas"]["Filters"] | null;
            /**
             * Track Hits
             * @description Notes that are recalled often decay more slowly.
             * @default true
             */
            track_hits?: boolean;
            /**
             * Explain
             * @default false
             */
            explain?: boolean;
            /**
             * Namespaces
             * @description In place of `namespace`: several to search together.
             */
            namespaces?: string[] | null;
            /**
             * Max Tokens
             * @description The budget for the memories that the model is shown.
             * @default 480
             */
            max_tokens?: number;
            /**
             * Top K
             * @description The most notes to show it.
             * @default 8
             */
            top_k?: number;
            /** @description Leaves out what the model sees anyway. */
            in_sight?: components["schemas"]["InSight"] | null;
        };
        /** ApiKey */
        ApiKey: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Access
             * @enum {string}
             */
            access: "read" | "write";
            /** Namespaces */
            namespaces: string[];
            /** Prefixes */
            prefixes: string[];
            /** All Namespaces */
            all_namespaces: boolean;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** AuditEntry */
        AuditEntry: {
            /** Sequence */
            sequence: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Actor */
            actor: string;
            /** Action */
            action: string;
            /** Ids */
            ids: string[];
        };
        /** AuditPage */
        AuditPage: {
            /** Entries */
            entries: components["schemas"]["AuditEntry"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** AuditRecord */
        AuditRecord: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "audit";
            /** Sequence */
            sequence: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Actor */
            actor: string;
            /** Action */
            action: string;
            /**
             * Ids
             * @default []
             */
            ids?: string[];
        };
        /** Capture */
        Capture: {
            /** Agent Id */
            agent_id?: string | null;
            /** Session Key */
            session_key?: string | null;
            /** Session Id */
            session_id: string;
            /**
             * Messages
             * @description OpenClaw's own message objects. Sending the whole history again is safe.
             */
            messages: unknown[];
            /**
             * Time Zone
             * @description The user's, such as Europe/Lisbon. It decides which day a turn is of.
             */
            time_zone?: string | null;
        };
        /** Captured */
        Captured: {
            /** Namespace */
            namespace: string;
            /** Stored */
            stored: number;
            /** Duplicate */
            duplicate: number;
            /**
             * Masked Secrets
             * @default 0
             */
            masked_secrets?: number;
            /**
             * Problems
             * @description Why messages were refused. Sending those again would not help.
             */
            problems?: string[];
        };
        /** ChatNamespace */
        ChatNamespace: {
            /** Namespace */
            namespace: string;
        };
        /** Check */
        Check: {
            /** Name */
            name: string;
            /** Passed */
            passed: boolean;
            /** Message */
            message: string;
        };
        /** Citation */
        Citation: {
            /** Id */
            id: string;
            /** Namespace */
            namespace: string;
            /** Source */
            source: string | null;
            /**
             * Line
             * @description As it stands in `text`.
             * @default
             */
            line?: string;
        };
        /** ClaimRecord */
        ClaimRecord: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /** Valid To */
            valid_to?: string | null;
            /** Id */
            id: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /**
             * Sequence
             * @default 0
             */
            sequence?: number;
            /**
             * Generated
             * @default false
             */
            generated?: boolean;
            /** Quote */
            quote?: string | null;
            /** Reader */
            reader?: string | null;
            /** Confidence */
            confidence?: number | null;
            /** Stance */
            stance?: ("holds" | "also" | "ended" | "ended_unnamed") | null;
            /** Since */
            since?: string | null;
            /** Sources */
            sources?: string[] | null;
            /** Conflict */
            conflict?: ("pending" | "accepted" | "rejected" | "overruled") | null;
            /** Rival Id */
            rival_id?: string | null;
            /**
             * Accepted
             * @default 0
             */
            accepted?: number;
            /** Ended At */
            ended_at?: string | null;
            /** Updated At */
            updated_at?: string | null;
        };
        /** ClaimedFact */
        ClaimedFact: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Note Id */
            note_id: string;
            /** Quote */
            quote: string | null;
            /** Reader */
            reader?: string | null;
            /** Confidence */
            confidence?: number | null;
            /**
             * Ends
             * @description The note says that the fact no longer holds.
             * @default false
             */
            ends?: boolean;
        };
        /** ConflictPage */
        ConflictPage: {
            /** Conflicts */
            conflicts: components["schemas"]["FactConflict"][];
        };
        /** Context */
        Context: {
            /**
             * Text
             * @description Ready for a prompt. Empty when nothing is relevant.
             */
            text: string;
            /** Tokens */
            tokens: number;
            /** Note Ids */
            note_ids: string[];
            /**
             * Notes
             * @description The same notes, each with where it lies and where it came from.
             */
            notes?: components["schemas"]["Citation"][];
            /**
             * Facts
             * @description The current facts that the text holds, with the notes behind them.
             */
            facts?: components["schemas"]["Edge"][];
            /** Degraded */
            degraded: string[];
        };
        /** ContextRequest */
        ContextRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Query
             * @description A question or some words, in any language.
             */
            query: string;
            /**
             * Mode
             * @description `deep` adds a reranker.
             * @default fast
             * @enum {string}
             */
            mode?: "fast" | "deep";
            /**
             * Now
             * @description The moment that decay and words like "last week" count from.
             */
            now?: string | null;
            /**
             * As Of
             * @description Hides what happened after this moment.
             */
            as_of?: string | null;
            filters?: components["schemas"]["Filters"] | null;
            /**
             * Track Hits
             * @description Notes that are recalled often decay more slowly.
             * @default true
             */
            track_hits?: boolean;
            /**
             * Explain
             * @default false
             */
            explain?: boolean;
            /**
             * Namespaces
             * @description In place of `namespace`: several to search together.
             */
            namespaces?: string[] | null;
            /**
             * Max Tokens
             * @default 1200
             */
            max_tokens?: number;
            /**
             * Top K
             * @description The most notes to pack.
             * @default 20
             */
            top_k?: number;
            /** @description Leaves out what the model sees anyway. */
            in_sight?: components["schemas"]["InSight"] | null;
        };
        /** Conversation */
        Conversation: {
            /** Session */
            session: string;
            /**
             * Title
             * @description The `source` of its first turn.
             */
            title: string | null;
            /**
             * Opening
             * @description How its first turn begins.
             */
            opening: string;
            /** Turns */
            turns: number;
            /**
             * Began At
             * Format: date-time
             */
            began_at: string;
            /**
             * Ended At
             * Format: date-time
             */
            ended_at: string;
        };
        /** ConversationPage */
        ConversationPage: {
            /** Conversations */
            conversations: components["schemas"]["Conversation"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** CreatedKey */
        CreatedKey: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /**
             * Access
             * @enum {string}
             */
            access: "read" | "write";
            /** Namespaces */
            namespaces: string[];
            /** Prefixes */
            prefixes: string[];
            /** All Namespaces */
            all_namespaces: boolean;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Secret
             * @description Shown only this once. The store keeps its hash.
             */
            secret: string;
        };
        /** CursorQuery */
        CursorQuery: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Names */
            names: string[];
        };
        /** Cursors */
        Cursors: {
            /**
             * Cursors
             * @description By name. A source that was never read is left out.
             */
            cursors: {
                [key: string]: string;
            };
        };
        /** Decision */
        Decision: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Action
             * @enum {string}
             */
            action: "accept" | "reject";
        };
        /** Diagnostics */
        Diagnostics: {
            /**
             * Status
             * @description `ok`, or `failing` if any check is.
             */
            status: string;
            /** Checks */
            checks: components["schemas"]["Check"][];
            /**
             * Recommendations
             * @description What to do about each failure.
             */
            recommendations: string[];
        };
        /** DisputedRelation */
        DisputedRelation: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /** Valid To */
            valid_to?: string | null;
            /**
             * Conflict
             * @description `pending` or `rejected`.
             */
            conflict: string;
        };
        /** Edge */
        Edge: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Valid From
             * Format: date-time
             */
            valid_from: string;
            /** Valid To */
            valid_to: string | null;
            /** Note Ids */
            note_ids: string[];
            /**
             * Quote
             * @description For a fact that was read from text: the words of the first note that state it.
             */
            quote?: string | null;
            /** Reader */
            reader?: string | null;
            /** Confidence */
            confidence?: number | null;
        };
        /** EnrichReply */
        EnrichReply: {
            /** Model */
            model: string;
            /**
             * Notes
             * @description For the LLM if there is one, and else for the local reader.
             */
            notes: number;
            /**
             * Notes To Read
             * @description For the local reader, which costs nothing.
             * @default 0
             */
            notes_to_read?: number;
            /** Estimated Calls */
            estimated_calls: number;
            /** Estimated Prompt Tokens */
            estimated_prompt_tokens: number;
            /** Estimated Completion Tokens */
            estimated_completion_tokens: number;
            /** Queued */
            queued: boolean;
        };
        /** EnrichRequest */
        EnrichRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Dry Run
             * @description Only say what it would cost.
             * @default false
             */
            dry_run?: boolean;
        };
        /** Entity */
        Entity: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Type */
            type: string | null;
            /** Aliases */
            aliases: string[];
            /** Mentions */
            mentions: number;
        };
        /** EntityPage */
        EntityPage: {
            /** Entities */
            entities: components["schemas"]["Entity"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** EntityRecord */
        EntityRecord: {
            /** Name */
            name: string;
            /** Type */
            type?: string | null;
            /**
             * Generated
             * @default false
             */
            generated?: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "entity";
            /** Id */
            id: string;
            /**
             * Merged Into
             * @description The key of the entity that a merge named, which may since have been merged itself.
             */
            merged_into?: string | null;
            /**
             * Same As
             * @description The key of the entity at the end of that chain, which stands for this one.
             */
            same_as?: string | null;
            /**
             * Merged By
             * @description The note whose words a reader merged it on.
             */
            merged_by?: string | null;
            /** Kept Apart */
            kept_apart?: boolean | null;
        };
        /** Erasure */
        Erasure: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            filters: components["schemas"]["Filters"];
            /**
             * Dry Run
             * @description Only count what would go.
             * @default false
             */
            dry_run?: boolean;
        };
        /** Explanation */
        Explanation: {
            /**
             * Signals
             * @description They add up to the score.
             */
            signals: {
                [key: string]: number;
            };
            /** Found By */
            found_by: string[];
            via?: components["schemas"]["Via"] | null;
            /**
             * Path
             * @description The steps from the query to the hit.
             */
            path?: string[];
        };
        /** FactConflict */
        FactConflict: {
            /** Id */
            id: string;
            /** Status */
            status: string;
            candidate: components["schemas"]["ClaimedFact"];
            /** @description The fact that it clashes with, unless that has been erased. */
            existing: components["schemas"]["ClaimedFact"] | null;
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
        };
        /**
         * FactRecord
         * @description An edge. An import builds it again from the claims.
         */
        FactRecord: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /** Valid To */
            valid_to?: string | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "fact";
            /**
             * Valid From
             * Format: date-time
             */
            valid_from: string;
            /**
             * Note Ids
             * @default []
             */
            note_ids?: string[];
        };
        /** Failure */
        Failure: {
            error: components["schemas"]["Problem"];
        };
        /**
         * Filters
         * @description Each list takes one value or several. A note must pass every filter.
         */
        Filters: {
            /** Layer */
            layer?: ("message" | "event" | "rule")[];
            /** Type */
            type?: string[];
            /**
             * Tags
             * @description The note has all of these, in any letter case.
             */
            tags?: string[];
            /**
             * Supplied Tags
             * @description The same, but tags that the service generated do not count.
             */
            supplied_tags?: string[];
            /** Speaker */
            speaker?: string[];
            /** Session */
            session?: string[];
            /**
             * Metadata
             * @description By key: a value, a list of which any will do, or a range of numbers or times such as `{"gte": 3}`.
             */
            metadata?: {
                [key: string]: unknown;
            };
            /**
             * Exclude Session
             * @description Leaves out one session, usually the current one.
             */
            exclude_session?: string | null;
            /** Since */
            since?: string | null;
            /**
             * Until
             * @description A date with no time includes that whole day.
             */
            until?: string | null;
            /**
             * Include Superseded
             * @default false
             */
            include_superseded?: boolean;
        };
        /** GeneratedRecord */
        GeneratedRecord: {
            /**
             * Keywords
             * @default []
             */
            keywords?: string[];
            /**
             * Tags
             * @default []
             */
            tags?: string[];
            /** Context */
            context?: string | null;
            /**
             * Entities
             * @default []
             */
            entities?: components["schemas"]["Named"][];
            /**
             * Sources
             * @default []
             */
            sources?: string[];
            /** By */
            by?: string | null;
        };
        /** GraphQuery */
        GraphQuery: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Entity
             * @description A name, in any letter case.
             */
            entity: string;
            /**
             * Rel
             * @description One relation type or several. The default is all.
             */
            rel?: string[];
            /**
             * Dir
             * @default both
             * @enum {string}
             */
            dir?: "outgoing" | "incoming" | "both";
            /**
             * Depth
             * @description How many hops of neighbours to return.
             * @default 1
             */
            depth?: number;
            /**
             * Path To
             * @description Also find a shortest path to this entity.
             */
            path_to?: string | null;
            /**
             * Max Depth
             * @description The most hops that the path may have.
             * @default 3
             */
            max_depth?: number;
            /**
             * As Of
             * @description Gives the facts that held at this moment.
             */
            as_of?: string | null;
            /**
             * Limit
             * @description The most edges to return.
             * @default 200
             */
            limit?: number;
        };
        /** GraphReply */
        GraphReply: {
            /** Nodes */
            nodes?: components["schemas"]["Mention"][];
            /** Edges */
            edges?: components["schemas"]["Edge"][];
            /** Path */
            path?: components["schemas"]["Edge"][];
            /**
             * Truncated
             * @description True when a cap cut the neighbours or the search for a path short.
             * @default false
             */
            truncated?: boolean;
            /**
             * Suggestions
             * @description The nearest known names, when a name is unknown.
             */
            suggestions?: string[];
        };
        /** History */
        History: {
            /** Revisions */
            revisions: components["schemas"]["Revision"][];
        };
        /** Hit */
        Hit: {
            /** Id */
            id: string;
            /** Content */
            content: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Session */
            session: string | null;
            /** Layer */
            layer: string;
            /** Speaker */
            speaker: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type: string | null;
            /** Keywords */
            keywords: string[];
            /** Tags */
            tags: string[];
            /** Context */
            context: string | null;
            /** Outcome */
            outcome: string | null;
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata: {
                [key: string]: unknown;
            };
            /** Pinned */
            pinned: boolean;
            /** Expires At */
            expires_at?: string | null;
            /** Entities */
            entities: components["schemas"]["Mention"][];
            /** Relations */
            relations: components["schemas"]["Relation"][];
            /** Key */
            key: string | null;
            /** Version */
            version: number;
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /** Superseded By */
            superseded_by: string | null;
            /**
             * Hits
             * @description How often it was recalled or repeated.
             */
            hits: number;
            /** Repeated At */
            repeated_at?: string | null;
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Score */
            score: number;
            /**
             * Excerpt
             * @description The part of a long note that matched.
             */
            excerpt?: string | null;
            /**
             * Outdated
             * @description Says so if it is no longer true, or may not be.
             */
            outdated?: string | null;
            explain?: components["schemas"]["Explanation"] | null;
        };
        /** HookTurn */
        HookTurn: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Host
             * @enum {string}
             */
            host: "claude-code" | "codex";
            /** Session Id */
            session_id: string;
            /**
             * Turn Id
             * @description The host's id, which a prompt shares with its reply.
             */
            turn_id: string;
            /**
             * Role
             * @enum {string}
             */
            role: "user" | "assistant";
            /** Text */
            text: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
        };
        /** HostChat */
        HostChat: {
            /** Agent Id */
            agent_id?: string | null;
            /** Session Key */
            session_key?: string | null;
        };
        /** ImportProblem */
        ImportProblem: {
            /** Where */
            where: string;
            /** Kind */
            kind: string;
            /** Reason */
            reason: string;
        };
        /** ImportReport */
        ImportReport: {
            /** Namespace */
            namespace: string;
            /**
             * Stored
             * @default 0
             */
            stored?: number;
            /**
             * Duplicate
             * @default 0
             */
            duplicate?: number;
            /**
             * Updated
             * @description Passages that kept their text, and got another page, row, tag or date.
             * @default 0
             */
            updated?: number;
            /**
             * Refused
             * @default 0
             */
            refused?: number;
            /**
             * Skipped
             * @default 0
             */
            skipped?: number;
            /**
             * Left Out
             * @default 0
             */
            left_out?: number;
            /**
             * Rejected Relations
             * @default 0
             */
            rejected_relations?: number;
            /**
             * Warnings
             * @default 0
             */
            warnings?: number;
            /**
             * Masked Secrets
             * @default 0
             */
            masked_secrets?: number;
            /**
             * Sources Read
             * @default 0
             */
            sources_read?: number;
            /**
             * Sources Unchanged
             * @default 0
             */
            sources_unchanged?: number;
            /** Stored By Namespace */
            stored_by_namespace?: {
                [key: string]: number;
            };
            /**
             * Problems
             * @description The first 1,000.
             */
            problems?: components["schemas"]["ImportProblem"][];
            /** Files */
            files?: components["schemas"]["ImportedFile"][];
        };
        /** ImportedFile */
        ImportedFile: {
            /** File */
            file: string;
            /**
             * Status
             * @enum {string}
             */
            status: "read" | "unchanged" | "skipped" | "left out";
            /** Kind */
            kind?: string | null;
            /** Reason */
            reason?: string | null;
        };
        /**
         * InSight
         * @description The part of a conversation that the model still sees. By default that is all of it.
         */
        InSight: {
            /** Session */
            session: string;
            /**
             * Turns
             * @description Only this many of its newest stored turns.
             */
            turns?: number | null;
            /**
             * Since
             * @description In place of `turns`: only those from this moment on, such as the last compaction.
             */
            since?: string | null;
        };
        /** Job */
        Job: {
            /** Id */
            id: string;
            /** Kind */
            kind: string;
            /**
             * Subject
             * @description The id of the note or session that it is about.
             */
            subject: string;
            /** Status */
            status: string;
            /** Attempts */
            attempts: number;
            /** Error */
            error: string | null;
            /** Run At */
            run_at: string | null;
        };
        /** JobCounts */
        JobCounts: {
            /**
             * Pending
             * @default 0
             */
            pending?: number;
            /**
             * Running
             * @default 0
             */
            running?: number;
            /**
             * Failed
             * @default 0
             */
            failed?: number;
        };
        /** JobPage */
        JobPage: {
            /** Jobs */
            jobs: components["schemas"]["Job"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** KeyPage */
        KeyPage: {
            /** Keys */
            keys: components["schemas"]["ApiKey"][];
            /** Next Cursor */
            next_cursor?: string | null;
        };
        /** Link */
        Link: {
            /** Id */
            id: string;
            /** Type */
            type: string;
            /**
             * Direction
             * @enum {string}
             */
            direction: "outgoing" | "incoming";
            /** Reason */
            reason?: string | null;
        };
        /** LinkRecord */
        LinkRecord: {
            /** Type */
            type: string;
            /**
             * Direction
             * @enum {string}
             */
            direction: "outgoing" | "incoming";
            /** Id */
            id: string;
            /** Reason */
            reason?: string | null;
            /** Strength */
            strength?: number | null;
            /** Made For */
            made_for?: string | null;
            /** By */
            by?: string | null;
            /** Sources */
            sources?: string[] | null;
        };
        /** LinkedNote */
        LinkedNote: {
            /** Id */
            id: string;
            /** Content */
            content: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Session */
            session: string | null;
            /** Layer */
            layer: string;
            /** Speaker */
            speaker: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type: string | null;
            /** Keywords */
            keywords: string[];
            /** Tags */
            tags: string[];
            /** Context */
            context: string | null;
            /** Outcome */
            outcome: string | null;
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata: {
                [key: string]: unknown;
            };
            /** Pinned */
            pinned: boolean;
            /** Expires At */
            expires_at?: string | null;
            /** Entities */
            entities: components["schemas"]["Mention"][];
            /** Relations */
            relations: components["schemas"]["Relation"][];
            /** Key */
            key: string | null;
            /** Version */
            version: number;
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /** Superseded By */
            superseded_by: string | null;
            /**
             * Hits
             * @description How often it was recalled or repeated.
             */
            hits: number;
            /** Repeated At */
            repeated_at?: string | null;
            /** Links */
            links: components["schemas"]["Link"][];
            /** Read Facts */
            read_facts?: components["schemas"]["ReadFact"][];
            /**
             * Disputed Relations
             * @description Those of `relations` that are no facts of the graph.
             */
            disputed_relations?: components["schemas"]["DisputedRelation"][];
        };
        /** Mention */
        Mention: {
            /** Name */
            name: string;
            /** Type */
            type?: string | null;
        };
        /** MentionRecord */
        MentionRecord: {
            /** Name */
            name: string;
            /** Type */
            type?: string | null;
            /**
             * Generated
             * @default false
             */
            generated?: boolean;
        };
        /** Merge */
        Merge: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Entity */
            entity: string;
            /** Into */
            into: string;
            /**
             * Force
             * @description Merge even names whose digits differ.
             * @default false
             */
            force?: boolean;
        };
        /** Messages */
        Messages: {
            /** Tags */
            tags?: string[];
            /** Metadata */
            metadata?: {
                [key: string]: unknown;
            };
            /** Expires At */
            expires_at?: string | null;
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Messages
             * @description As a chat API takes them. The whole history, its latest part or only the new turns will do.
             */
            messages: {
                [key: string]: unknown;
            }[];
            /**
             * Session
             * @description The conversation. Without it, lists that begin with the same turn are one.
             */
            session?: string | null;
            /**
             * Speaker
             * @description The user's name.
             */
            speaker?: string | null;
            /**
             * Time
             * @description Of the new turns that state none. The default is now.
             */
            time?: string | null;
            /**
             * Mask Secrets
             * @default true
             */
            mask_secrets?: boolean;
        };
        /**
         * MessagesReply
         * @description `results` has one for each turn that was not known to be stored.
         */
        MessagesReply: {
            /** Results */
            results: components["schemas"]["WriteResult"][];
            /** Session */
            session: string;
            /** Stored */
            stored: number;
            /** Duplicate */
            duplicate: number;
            /**
             * Left Out
             * @description Messages that are no speech, such as system prompts and tool calls.
             */
            left_out: number;
        };
        /** Named */
        Named: {
            /** Name */
            name: string;
            /** Type */
            type?: string | null;
        };
        /** NamespacePage */
        NamespacePage: {
            /** Namespaces */
            namespaces: components["schemas"]["NamespaceSummary"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /**
         * NamespaceRecord
         * @description The records after it belong to this namespace.
         */
        NamespaceRecord: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "namespace";
            /** Name */
            name: string;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
            /**
             * Sequence
             * @default 0
             */
            sequence?: number;
            /**
             * Reflected
             * @description The sequence of the last event that rules were made from.
             * @default 0
             */
            reflected?: number;
            /**
             * Llm Calls
             * @default 0
             */
            llm_calls?: number;
            /**
             * Prompt Tokens
             * @default 0
             */
            prompt_tokens?: number;
            /**
             * Completion Tokens
             * @default 0
             */
            completion_tokens?: number;
            /**
             * Facts Left Out
             * @default 0
             */
            facts_left_out?: number;
        };
        /** NamespaceSummary */
        NamespaceSummary: {
            /** Name */
            name: string;
            /** Notes */
            notes: number;
            /**
             * Created At
             * Format: date-time
             */
            created_at: string;
        };
        /** NewCursor */
        NewCursor: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Name */
            name: string;
            /**
             * Cursor
             * @description How far the source has been read: counts and digests, never its text.
             */
            cursor: string;
        };
        /** NewEntity */
        NewEntity: {
            /** Name */
            name: string;
            /** Type */
            type?: string | null;
            /**
             * Aliases
             * @description Other names of the same entity.
             */
            aliases?: string[];
        };
        /** NewKey */
        NewKey: {
            /**
             * Name
             * @description What the key is for.
             */
            name: string;
            /**
             * Access
             * @description A key that writes also reads and erases.
             * @default write
             * @enum {string}
             */
            access?: "read" | "write";
            /** Namespaces */
            namespaces?: string[];
            /**
             * Prefixes
             * @description It covers every namespace whose name starts with one of these.
             */
            prefixes?: string[];
            /**
             * All Namespaces
             * @default false
             */
            all_namespaces?: boolean;
        };
        /** NewNote */
        NewNote: {
            /** Speaker */
            speaker?: string | null;
            /**
             * Role
             * @description The default follows from a speaker such as `assistant`, and is `user` for any other.
             */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /**
             * Type
             * @description An event type of the schema.
             */
            type?: string | null;
            /** Keywords */
            keywords?: string[];
            /** Tags */
            tags?: string[];
            /** Context */
            context?: string | null;
            /** Outcome */
            outcome?: string | null;
            /**
             * Source
             * @description Where it came from, such as a document and its page. Context cites it.
             */
            source?: string | null;
            /**
             * Metadata
             * @description Any JSON object. It is returned unchanged, and filters can ask for its values.
             */
            metadata?: {
                [key: string]: unknown;
            } | null;
            /**
             * Pinned
             * @description A pinned note never decays.
             * @default false
             */
            pinned?: boolean;
            /**
             * Expires At
             * @description From then on it is erased, with all that was made from it.
             */
            expires_at?: string | null;
            /**
             * Time
             * @description When, in ISO 8601. For a new note the default is now.
             */
            time?: string | null;
            /**
             * Entities
             * @description Names, or objects with a name and a type.
             */
            entities?: (components["schemas"]["NewEntity"] | string)[];
            /**
             * Relations
             * @description Facts that the note states.
             */
            relations?: components["schemas"]["NewRelation"][];
            /**
             * Supersedes
             * @description Ids of all the notes that this one replaces. In an edit, an empty list brings them back.
             */
            supersedes?: string[];
            /**
             * Content
             * @description What was said or happened.
             */
            content: string;
            /**
             * Session
             * @description The conversation that this is a turn of.
             */
            session?: string | null;
            /**
             * Layer
             * @description The default is `message` with a session and `event` without.
             */
            layer?: ("message" | "event" | "rule") | null;
            /**
             * Key
             * @description Sending one key twice stores one note.
             */
            key?: string | null;
            /**
             * Id
             * @description An id to keep, for imports. Sending one id twice stores one note.
             */
            id?: string | null;
            /**
             * Hits
             * @description How often it was recalled before, for imports.
             * @default 0
             */
            hits?: number;
            /** Last Hit At */
            last_hit_at?: string | null;
        };
        /** NewRelation */
        NewRelation: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Valid To
             * @description When the fact ends. It also ends what earlier notes said of the same fact.
             */
            valid_to?: string | null;
        };
        /** Note */
        Note: {
            /** Id */
            id: string;
            /** Content */
            content: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Session */
            session: string | null;
            /** Layer */
            layer: string;
            /** Speaker */
            speaker: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type: string | null;
            /** Keywords */
            keywords: string[];
            /** Tags */
            tags: string[];
            /** Context */
            context: string | null;
            /** Outcome */
            outcome: string | null;
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata: {
                [key: string]: unknown;
            };
            /** Pinned */
            pinned: boolean;
            /** Expires At */
            expires_at?: string | null;
            /** Entities */
            entities: components["schemas"]["Mention"][];
            /** Relations */
            relations: components["schemas"]["Relation"][];
            /** Key */
            key: string | null;
            /** Version */
            version: number;
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /** Superseded By */
            superseded_by: string | null;
            /**
             * Hits
             * @description How often it was recalled or repeated.
             */
            hits: number;
            /** Repeated At */
            repeated_at?: string | null;
        };
        /**
         * NoteEdit
         * @description Only the fields that are sent change. A null clears one.
         */
        NoteEdit: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Speaker */
            speaker?: string | null;
            /**
             * Role
             * @description The default follows from a speaker such as `assistant`, and is `user` for any other.
             */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /**
             * Type
             * @description An event type of the schema.
             */
            type?: string | null;
            /** Keywords */
            keywords?: string[];
            /** Tags */
            tags?: string[];
            /** Context */
            context?: string | null;
            /** Outcome */
            outcome?: string | null;
            /**
             * Source
             * @description Where it came from, such as a document and its page. Context cites it.
             */
            source?: string | null;
            /**
             * Metadata
             * @description Any JSON object. It is returned unchanged, and filters can ask for its values.
             */
            metadata?: {
                [key: string]: unknown;
            } | null;
            /**
             * Pinned
             * @description A pinned note never decays.
             * @default false
             */
            pinned?: boolean;
            /**
             * Expires At
             * @description From then on it is erased, with all that was made from it.
             */
            expires_at?: string | null;
            /**
             * Time
             * @description When, in ISO 8601. For a new note the default is now.
             */
            time?: string | null;
            /**
             * Entities
             * @description Names, or objects with a name and a type.
             */
            entities?: (components["schemas"]["NewEntity"] | string)[];
            /**
             * Relations
             * @description Facts that the note states.
             */
            relations?: components["schemas"]["NewRelation"][];
            /**
             * Supersedes
             * @description Ids of all the notes that this one replaces. In an edit, an empty list brings them back.
             */
            supersedes?: string[];
            /**
             * Expected Version
             * @description The edit is refused if someone has edited the note since this version.
             */
            expected_version?: number | null;
            /** Content */
            content?: string | null;
        };
        /** NotePage */
        NotePage: {
            /** Notes */
            notes: components["schemas"]["Note"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /**
         * NoteRecord
         * @description A note with all that hangs on it. A link stands with both its ends, so that either can restore it.
         */
        NoteRecord: {
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Speaker */
            speaker?: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type?: string | null;
            /**
             * Keywords
             * @default []
             */
            keywords?: string[];
            /**
             * Tags
             * @default []
             */
            tags?: string[];
            /** Context */
            context?: string | null;
            /** Outcome */
            outcome?: string | null;
            /**
             * Entities
             * @default []
             */
            entities?: components["schemas"]["Named"][];
            /**
             * Relations
             * @default []
             */
            relations?: components["schemas"]["Triple"][];
            /**
             * Listed
             * @description The keys of those ends of its relations that were also listed as entities.
             * @default []
             */
            listed?: string[];
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata?: {
                [key: string]: unknown;
            };
            /**
             * Pinned
             * @default false
             */
            pinned?: boolean;
            /** Expires At */
            expires_at?: string | null;
            /**
             * Version
             * @default 1
             */
            version?: number;
            /** Made By */
            made_by?: string | null;
            /**
             * @default {
             *       "keywords": [],
             *       "tags": [],
             *       "entities": [],
             *       "sources": []
             *     }
             */
            generated?: components["schemas"]["GeneratedRecord"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "note";
            /** Id */
            id: string;
            /** Content */
            content: string;
            /**
             * Layer
             * @enum {string}
             */
            layer: "message" | "event" | "rule";
            /**
             * Recorded At
             * Format: date-time
             */
            recorded_at: string;
            /** Key */
            key?: string | null;
            /** Session */
            session?: string | null;
            /**
             * Position
             * @default 0
             */
            position?: number;
            /**
             * Sequence
             * @default 0
             */
            sequence?: number;
            /**
             * Edited Version
             * @default 1
             */
            edited_version?: number;
            /**
             * Hits
             * @default 0
             */
            hits?: number;
            /** Last Hit At */
            last_hit_at?: string | null;
            /** Repeated At */
            repeated_at?: string | null;
            /**
             * Dismissed
             * @description The types of the notes that were made from it, and that a user erased.
             * @default []
             */
            dismissed?: string[];
            /**
             * Jobs
             * @default []
             */
            jobs?: ("enrich" | "describe" | "link" | "evolve")[];
            /** Read By */
            read_by?: string | null;
            /**
             * Unread
             * @description It waits for the local reader.
             * @default false
             */
            unread?: boolean;
            /**
             * Mentions
             * @default []
             */
            mentions?: components["schemas"]["MentionRecord"][];
            /**
             * Claims
             * @default []
             */
            claims?: components["schemas"]["ClaimRecord"][];
            /**
             * Links
             * @default []
             */
            links?: components["schemas"]["LinkRecord"][];
        };
        /**
         * Period
         * @description One stretch of time in which a fact held.
         */
        Period: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Valid From
             * Format: date-time
             */
            valid_from: string;
            /** Valid To */
            valid_to: string | null;
            /** Note Ids */
            note_ids: string[];
            /**
             * Quote
             * @description For a fact that was read from text: the words of the first note that state it.
             */
            quote?: string | null;
            /** Reader */
            reader?: string | null;
            /** Confidence */
            confidence?: number | null;
            /** @description The words that say it has ended. A fact that the next one replaced has none. */
            ended_by?: components["schemas"]["ClaimedFact"] | null;
        };
        /** Problem */
        Problem: {
            /** Code */
            code: string;
            /** Message */
            message: string;
        };
        /** Profile */
        Profile: {
            /**
             * Text
             * @description Ready for a prompt. It stays the same until a rule or a fact changes.
             */
            text: string;
            /** Tokens */
            tokens: number;
            /** Facts */
            facts: components["schemas"]["Edge"][];
            /**
             * Note Ids
             * @description The rules, and the notes behind the facts.
             */
            note_ids: string[];
            /**
             * Subject
             * @description Null if there is no such entity.
             */
            subject: string | null;
        };
        /** ProfileRequest */
        ProfileRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Subject
             * @description A person or a project. The default is the namespace's user.
             */
            subject?: string | null;
            /**
             * Max Tokens
             * @default 400
             */
            max_tokens?: number;
        };
        /**
         * ReadFact
         * @description What a reader drew from a note's text.
         */
        ReadFact: {
            /** Id */
            id: string;
            /** Source */
            source: string;
            /** Type */
            type: string;
            /**
             * Target
             * @description The source again, if the text ends a fact without naming its target.
             */
            target: string;
            /** Ends */
            ends: boolean;
            /** Quote */
            quote: string | null;
            /** Reader */
            reader: string | null;
            /** Confidence */
            confidence: number | null;
            /**
             * Conflict
             * @description Its status in the conflict queue.
             */
            conflict: string | null;
        };
        /**
         * Receipt
         * @description How much was erased.
         */
        Receipt: {
            /**
             * Notes
             * @default 0
             */
            notes?: number;
            /**
             * Revisions
             * @default 0
             */
            revisions?: number;
            /**
             * Claims
             * @default 0
             */
            claims?: number;
            /**
             * Entities
             * @default 0
             */
            entities?: number;
            /**
             * Note Ids
             * @description Of the first 1,000 notes. Erasing a namespace lists none.
             */
            note_ids?: string[];
        };
        /** Reflected */
        Reflected: {
            /**
             * Rules
             * @description How many are new.
             */
            rules: number;
            /**
             * Finished
             * @description False if jobs are doing the rest.
             */
            finished: boolean;
        };
        /** Rejected */
        Rejected: {
            /**
             * Ids
             * @description Accepting these in the conflict queue undoes it.
             */
            ids: string[];
        };
        /** RejectedFact */
        RejectedFact: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Note Id */
            note_id: string;
            /** Quote */
            quote: string | null;
            /** Reader */
            reader?: string | null;
            /** Confidence */
            confidence?: number | null;
            /**
             * Ends
             * @description The note says that the fact no longer holds.
             * @default false
             */
            ends?: boolean;
            /**
             * Id
             * @description Accepting this in the conflict queue brings it back.
             */
            id: string;
        };
        /** RejectedRelation */
        RejectedRelation: {
            relation: components["schemas"]["Relation"];
            /** Reason */
            reason: string;
        };
        /**
         * Rejection
         * @description A fact that was read from text, as a graph reply or a note's `read_facts` gives it.
         */
        Rejection: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /**
             * Ends
             * @description Reject the reading that the fact has ended, rather than the fact.
             * @default false
             */
            ends?: boolean;
            /**
             * Supplied
             * @description Reject it also where a note gave it in `relations`.
             * @default false
             */
            supplied?: boolean;
            /**
             * Note Ids
             * @description Only as these notes state it, such as for one of the times that it held.
             */
            note_ids?: string[];
        };
        /** Relation */
        Relation: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /** Valid To */
            valid_to?: string | null;
        };
        /** RestoreRequest */
        RestoreRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Records
             * @description The next lines of one namespace's export, in order.
             */
            records: (components["schemas"]["NamespaceRecord"] | components["schemas"]["EntityRecord"] | components["schemas"]["NoteRecord"] | components["schemas"]["RevisionRecord"] | components["schemas"]["FactRecord"] | components["schemas"]["SessionRecord"] | components["schemas"]["SourceRecord"] | components["schemas"]["AuditRecord"])[];
        };
        /** Retried */
        Retried: {
            /** Jobs */
            jobs: number;
        };
        /** Retry */
        Retry: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Ids
             * @description The default is every job that failed or was put off.
             */
            ids?: string[] | null;
        };
        /** Revert */
        Revert: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Version
             * @description The revision to go back to.
             */
            version: number;
            /**
             * Expected Version
             * @description It is refused if someone has edited the note since this version.
             */
            expected_version?: number | null;
        };
        /**
         * Revision
         * @description A note as it was before one change.
         */
        Revision: {
            /** Speaker */
            speaker: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type: string | null;
            /** Keywords */
            keywords: string[];
            /** Tags */
            tags: string[];
            /** Context */
            context: string | null;
            /** Outcome */
            outcome: string | null;
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata: {
                [key: string]: unknown;
            };
            /** Pinned */
            pinned: boolean;
            /** Expires At */
            expires_at?: string | null;
            /** Version */
            version: number;
            /**
             * Replaced At
             * Format: date-time
             */
            replaced_at: string;
            /**
             * Cause
             * @description What replaced it: `edit`, `repeat`, `describe`, `evolve` or `revert`.
             */
            cause: string;
            /** Actor */
            actor: string;
            /**
             * Evidence
             * @description The notes that prompted the change.
             */
            evidence: string[];
            /** Content */
            content: string;
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Entities */
            entities: components["schemas"]["Mention"][];
            /** Relations */
            relations: components["schemas"]["Relation"][];
        };
        /** RevisionRecord */
        RevisionRecord: {
            /**
             * Time
             * Format: date-time
             */
            time: string;
            /** Speaker */
            speaker?: string | null;
            /** Role */
            role?: ("user" | "assistant" | "tool" | "system") | null;
            /** Type */
            type?: string | null;
            /**
             * Keywords
             * @default []
             */
            keywords?: string[];
            /**
             * Tags
             * @default []
             */
            tags?: string[];
            /** Context */
            context?: string | null;
            /** Outcome */
            outcome?: string | null;
            /**
             * Entities
             * @default []
             */
            entities?: components["schemas"]["Named"][];
            /**
             * Relations
             * @default []
             */
            relations?: components["schemas"]["Triple"][];
            /**
             * Listed
             * @description The keys of those ends of its relations that were also listed as entities.
             * @default []
             */
            listed?: string[];
            /** Source */
            source?: string | null;
            /** Metadata */
            metadata?: {
                [key: string]: unknown;
            };
            /**
             * Pinned
             * @default false
             */
            pinned?: boolean;
            /** Expires At */
            expires_at?: string | null;
            /**
             * Version
             * @default 1
             */
            version?: number;
            /** Made By */
            made_by?: string | null;
            /**
             * @default {
             *       "keywords": [],
             *       "tags": [],
             *       "entities": [],
             *       "sources": []
             *     }
             */
            generated?: components["schemas"]["GeneratedRecord"];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "revision";
            /** Note Id */
            note_id: string;
            /**
             * Recorded At
             * Format: date-time
             * @description Of the note, to tell it from another with the same id.
             */
            recorded_at: string;
            /**
             * Content
             * @description Only if the change replaced it.
             */
            content?: string | null;
            /**
             * Replaced At
             * Format: date-time
             */
            replaced_at: string;
            /** Cause */
            cause: string;
            /** Actor */
            actor: string;
            /**
             * Evidence
             * @default []
             */
            evidence?: string[];
        };
        /** Scoped */
        Scoped: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
        };
        /** SearchReply */
        SearchReply: {
            /** Hits */
            hits: components["schemas"]["Hit"][];
            /**
             * Degraded
             * @description The stages that were skipped.
             */
            degraded: string[];
            /** Timing Ms */
            timing_ms: number;
        };
        /** SearchRequest */
        SearchRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /**
             * Query
             * @description A question or some words, in any language.
             */
            query: string;
            /**
             * Mode
             * @description `deep` adds a reranker.
             * @default fast
             * @enum {string}
             */
            mode?: "fast" | "deep";
            /**
             * Now
             * @description The moment that decay and words like "last week" count from.
             */
            now?: string | null;
            /**
             * As Of
             * @description Hides what happened after this moment.
             */
            as_of?: string | null;
            filters?: components["schemas"]["Filters"] | null;
            /**
             * Track Hits
             * @description Notes that are recalled often decay more slowly.
             * @default true
             */
            track_hits?: boolean;
            /**
             * Explain
             * @default false
             */
            explain?: boolean;
            /**
             * Namespaces
             * @description In place of `namespace`: several to search together.
             */
            namespaces?: string[] | null;
            /**
             * Top K
             * @default 10
             */
            top_k?: number;
        };
        /** SessionEnd */
        SessionEnd: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Session */
            session: string;
        };
        /** SessionEnded */
        SessionEnded: {
            /**
             * Queued
             * @description False if the session has no turns that are new.
             */
            queued: boolean;
        };
        /** SessionRecord */
        SessionRecord: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "session";
            /** Name */
            name: string;
            /**
             * Position
             * @default 0
             */
            position?: number;
            /**
             * Cursor
             * @default 0
             */
            cursor?: number;
            /** Active At */
            active_at?: string | null;
        };
        /** SourceRecord */
        SourceRecord: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "source";
            /** Name */
            name: string;
            /** Cursor */
            cursor: string;
            /**
             * Read At
             * Format: date-time
             */
            read_at: string;
        };
        /** Status */
        Status: {
            /** Namespace */
            namespace: string;
            /** Notes */
            notes: number;
            /** Entities */
            entities: number;
            /** Relations */
            relations: number;
            jobs: components["schemas"]["JobCounts"];
            /**
             * @default {
             *       "calls": 0,
             *       "prompt_tokens": 0,
             *       "completion_tokens": 0
             *     }
             */
            usage?: components["schemas"]["Usage"];
            /**
             * Facts Left Out
             * @description How many facts were read from text that the schema does not allow.
             * @default 0
             */
            facts_left_out?: number;
        };
        /** SyncReport */
        SyncReport: {
            /**
             * Stored
             * @description Notes from transcripts and Cortex folders.
             * @default 0
             */
            stored?: number;
            /**
             * Skipped
             * @description Of those, the ones that were known, unreadable or refused.
             * @default 0
             */
            skipped?: number;
            /**
             * Sources Read
             * @description Files and sessions that had changed.
             * @default 0
             */
            sources_read?: number;
            /**
             * Markdown Stored
             * @description Notes from Markdown and other files.
             * @default 0
             */
            markdown_stored?: number;
            /**
             * Markdown Skipped
             * @description Such files that had not changed, and passages that were not stored.
             * @default 0
             */
            markdown_skipped?: number;
            /**
             * Masked Secrets
             * @default 0
             */
            masked_secrets?: number;
            /** Problems */
            problems?: string[];
        };
        /** Timeline */
        Timeline: {
            /** @description Null if the name is unknown. */
            entity?: components["schemas"]["Mention"] | null;
            /**
             * Periods
             * @description The one that began last comes first.
             */
            periods?: components["schemas"]["Period"][];
            /** Rejected */
            rejected?: components["schemas"]["RejectedFact"][];
            /**
             * Truncated
             * @default false
             */
            truncated?: boolean;
            /**
             * Suggestions
             * @description The nearest known names, when the name is unknown.
             */
            suggestions?: string[];
        };
        /** Triple */
        Triple: {
            /** Source */
            source: string;
            /** Type */
            type: string;
            /** Target */
            target: string;
            /** Valid To */
            valid_to?: string | null;
        };
        /** TurnPage */
        TurnPage: {
            /**
             * Turns
             * @description Fewer than `limit` if they are very long.
             */
            turns: components["schemas"]["Note"][];
            /** Offset */
            offset: number;
            /** Total */
            total: number;
        };
        /** TwinPage */
        TwinPage: {
            /** Twins */
            twins: components["schemas"]["Twins"][];
            /** Next Cursor */
            next_cursor: string | null;
        };
        /** Twins */
        Twins: {
            /** Names */
            names: [
                string,
                string
            ];
            /** Similarity */
            similarity: number;
        };
        /** Unmerge */
        Unmerge: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Entity */
            entity: string;
        };
        /** Upload */
        Upload: {
            /** Tags */
            tags?: string[];
            /**
             * Metadata
             * @description A JSON object that every note gets.
             */
            metadata?: string;
            /** Expires At */
            expires_at?: string | null;
            /**
             * File
             * @description One or more. A document replaces an earlier one of its name.
             */
            file: string[];
            /** Namespace */
            namespace?: string | null;
        };
        /**
         * Usage
         * @description Of the LLM. Tokens are estimated where the endpoint does not report them.
         */
        Usage: {
            /**
             * Calls
             * @default 0
             */
            calls?: number;
            /**
             * Prompt Tokens
             * @default 0
             */
            prompt_tokens?: number;
            /**
             * Completion Tokens
             * @default 0
             */
            completion_tokens?: number;
        };
        /** Via */
        Via: {
            /** Edge */
            edge: string;
            /**
             * Note Id
             * @description The note at the edge's other end.
             */
            note_id: string;
            /** Entity */
            entity?: string | null;
        };
        /** WriteReply */
        WriteReply: {
            /** Results */
            results: components["schemas"]["WriteResult"][];
        };
        /** WriteRequest */
        WriteRequest: {
            /**
             * Namespace
             * @default default
             */
            namespace?: string;
            /** Notes */
            notes: components["schemas"]["NewNote"][];
            /**
             * Mask Secrets
             * @description For text that was captured rather than chosen: keys, tokens and passwords are masked before it is stored.
             * @default false
             */
            mask_secrets?: boolean;
        };
        /** WriteResult */
        WriteResult: {
            /**
             * Id
             * @description For a duplicate, the original's id.
             */
            id: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "stored" | "duplicate" | "refused";
            /** Rejected Relations */
            rejected_relations?: components["schemas"]["RejectedRelation"][];
            /**
             * Conflicts
             * @description The ids under which its relations wait in the conflict queue.
             */
            conflicts?: string[];
            /** Warnings */
            warnings?: string[];
            error?: components["schemas"]["Problem"] | null;
            /**
             * Masked Secrets
             * @default 0
             */
            masked_secrets?: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    search_notes: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SearchRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    context: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ContextRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Context"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    profile: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProfileRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Profile"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    graph: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GraphQuery"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GraphReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    answer_question: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AnswerRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Answer"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_notes: {
        parameters: {
            query?: {
                layer?: ("message" | "event" | "rule")[];
                type?: string[];
                /** @description The note has all of these, in any letter case. */
                tags?: string[];
                /** @description The same, but tags that the service generated do not count. */
                supplied_tags?: string[];
                speaker?: string[];
                session?: string[];
                /** @description By key: a value, a list of which any will do, or a range of numbers or times such as `{"gte": 3}`. */
                metadata?: {
                    [key: string]: unknown;
                };
                /** @description Leaves out one session, usually the current one. */
                exclude_session?: string | null;
                since?: string | null;
                /** @description A date with no time includes that whole day. */
                until?: string | null;
                include_superseded?: boolean;
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
                as_of?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NotePage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    add_notes: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WriteRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WriteReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_note: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path: {
                note_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkedNote"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    erase_note: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path: {
                note_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    edit_note: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                note_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NoteEdit"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkedNote"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    note_history: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path: {
                note_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    revert_note: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                note_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Revert"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkedNote"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    erase_matching: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Erasure"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    erase_session: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path: {
                session: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_schema: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_entities: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
                type?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntityPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    suggest_twins: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
                type?: string | null;
                /** @description Look at this entity only, rather than at a page of them. */
                entity?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TwinPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    merge_entities: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Merge"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entity"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    unmerge_entity: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Unmerge"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entity"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    erase_entity: {
        parameters: {
            query?: {
                namespace?: string;
                dry_run?: boolean;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    timeline: {
        parameters: {
            query: {
                namespace?: string;
                entity: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Timeline"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_conflicts: {
        parameters: {
            query?: {
                namespace?: string;
                status?: "pending" | "accepted" | "rejected" | "all";
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConflictPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    decide_conflict: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                conflict_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Decision"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FactConflict"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reject_fact: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Rejection"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rejected"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_jobs: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
                status?: ("pending" | "running" | "failed") | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["JobPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    retry_jobs: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Retry"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retried"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    enrich: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EnrichRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EnrichReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_conversations: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConversationPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_turns: {
        parameters: {
            query: {
                namespace?: string;
                session: string;
                /** @description How many turns to skip. */
                offset?: number;
                /** @description In place of `offset`: the page that holds this turn. */
                around?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TurnPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    end_session: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SessionEnd"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionEnded"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reflect: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Scoped"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reflected"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    rules: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_tools: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    call_tool: {
        parameters: {
            query?: {
                namespace?: string;
                session?: string | null;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    [key: string]: unknown;
                } | null;
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    add_documents: {
        parameters: {
            query?: {
                namespace?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Upload"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportReport"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    add_messages: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Messages"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessagesReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    capture_turn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["HookTurn"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Captured"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    sync: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SyncReport"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    read_cursors: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CursorQuery"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cursors"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    save_cursor: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewCursor"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cursors"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    import_notes: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WriteRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WriteReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    chat_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["HostChat"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatNamespace"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    capture_turns: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Capture"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Captured"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    export: {
        parameters: {
            query?: {
                namespace?: string;
                all?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": string;
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": components["schemas"]["Failure"];
                };
            };
        };
    };
    restore: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RestoreRequest"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WriteReply"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_keys: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    create_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedKey"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    revoke_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApiKey"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    healthy: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: string;
                    };
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    prometheus_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": components["schemas"]["Failure"];
                };
            };
        };
    };
    ready: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: string;
                    };
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    status: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    access: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Access"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_namespaces: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                /** @description Only those whose name starts with this. */
                prefix?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NamespacePage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    erase_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    audit_log: {
        parameters: {
            query?: {
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string | null;
                namespace?: string;
                /** @description Only the entries about this note, entity or conflict. */
                id?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    diagnostics: {
        parameters: {
            query?: {
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnostics"];
                };
            };
            /** @description Client Error */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Server Error */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
}
