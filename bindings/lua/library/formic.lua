---@meta formic
-- Annotations for the Lua language server. docs/lua-module.md is the manual.
-- luacheck: no unused, no unused args

---@alias formic.VectorLike formic.Vector|{x: number, y: number, z: number?}|number[]
---A symbol or a value of an enum is a string, and `none` is nil. A moment is its time in seconds, and `never`
---is -math.huge.
---@alias formic.Value number|boolean|string|formic.VectorLike|formic.Agent|nil
---What a list or a map can be given. It is copied, and the keys of a plain table are added in sorted order.
---@alias formic.Contents formic.List|formic.Map|table<integer|string|formic.Agent, formic.Value>
---@alias formic.Values table<string, formic.Value|formic.Contents>
---64 bits: an integer of Lua 5.4 or of LuaJIT's FFI, a whole float below 2^53, or a text such as "0xFF".
---@alias formic.UserValue integer|string|ffi.cdata*
---@alias formic.Hook fun(self: formic.Agent, dt: number): any

---@class formic
---@field version string
local formic = {}

---Reads, checks and compiles a behaviour in any format. A `.lua` file runs in a sandbox of its own.
---@param path string
---@return formic.Program? program, string? problem
function formic.load(path) end

---Loads behaviours that may refer to each other.
---@param paths string[]
---@return formic.Program[]? programs, string? problem
function formic.load_all(paths) end

---Touches no file.
---@param name string Its ending tells the format.
---@param text string
---@param others table<string, string>? The texts of the files that it refers to, by name.
---@return formic.Program? program, string? problem
function formic.load_text(name, text, others) end

---Compiles a table, whose functions stay closures of the game.
---@param behavior table
---@return formic.Program? program, string? problem
function formic.behavior(behavior) end

---The same for tables that may refer to each other.
---@param behaviors table[]
---@return formic.Program[]? programs, string? problem
function formic.behaviors(behaviors) end

---@param options {seed: integer?, threads: integer?}?
---@return formic.World
function formic.world(options) end

---Follows the files of a world's behaviours.
---@param world formic.World
---@return formic.Watcher
function formic.watcher(world) end

---@param x number
---@param y number
---@return formic.Vector
function formic.vec2(x, y) end

---@param x number
---@param y number
---@param z number
---@return formic.Vector
function formic.vec3(x, y, z) end

---@class formic.Program
local Program = {}

---@return string
function Program:name() end

---What the behaviour declares, in new tables. docs/reflection.md explains the fields.
---@return formic.Reflection
function Program:reflection() end

---@param state integer An index into the `states` of the reflection.
---@return string path Dotted, and empty for the root.
function Program:state_path(state) end

---@class formic.Reflection
---@field name string
---@field kinds string[]
---@field enums {name: string, values: string[]}[]
---@field members string
---@field file string
---@field files string[]
---@field variables formic.ReflectedVariable[]
---@field events formic.ReflectedEvent[]
---@field host_functions formic.ReflectedFunction[]
---@field states formic.ReflectedState[]
---@field transitions formic.ReflectedTransition[]
---@field nodes formic.ReflectedNode[]
---@field place formic.SourcePlace

---@alias formic.SourcePlace {file: string, line: integer, column: integer}
---@alias formic.ReflectedValue {value: formic.Value, symbol: string}

---@class formic.ReflectedType
---@field name string
---@field base string
---@field behavior string
---@field enumeration string
---@field parts formic.ReflectedType[]
---@field capacity integer

---@class formic.ReflectedVariable
---@field name string
---@field kind "param"|"input"|"var"|"global"|"field"
---@field type formic.ReflectedType
---@field default_value formic.Value
---@field default_symbol string
---@field default_keys formic.ReflectedValue[]
---@field default_items formic.ReflectedValue[]
---@field initial string
---@field resource boolean
---@field when_full "fault"|"drop_oldest"|"drop_least"|"ignore"
---@field min number?
---@field max number?
---@field renamed_from string[]
---@field place formic.SourcePlace

---@class formic.ReflectedEvent
---@field name string
---@field fields formic.ReflectedVariable[]
---@field emitted boolean
---@field place formic.SourcePlace

---@class formic.ReflectedFunction
---@field name string
---@field kind "query"|"action"|"task"
---@field arguments formic.ReflectedType[]
---@field result formic.ReflectedType?
---@field called boolean
---@field place formic.SourcePlace

---@class formic.ReflectedState
---@field name string
---@field parent integer?
---@field children integer[]
---@field initial integer[]
---@field transitions integer[]
---@field tree integer?
---@field parallel boolean
---@field interruptible boolean
---@field final boolean
---@field failure boolean
---@field defer string[]
---@field history "shallow"|"deep"|nil
---@field restores "shallow"|"deep"|nil
---@field renamed_from string[]
---@field place formic.SourcePlace

---@class formic.ReflectedRoute
---@field kind "to"|"push"|"pop"|"back"
---@field targets integer[]
---@field domain integer
---@field weight string

---@class formic.ReflectedTransition
---@field source integer
---@field kind "when"|"after"|"every"|"on"|"immediate"
---@field cause string
---@field events integer[]
---@field routes formic.ReflectedRoute[]
---@field force boolean
---@field continues boolean
---@field place formic.SourcePlace

---@class formic.ReflectedNode
---@field kind string
---@field code string
---@field setting string
---@field children integer[]
---@field needs integer?
---@field machine integer?
---@field id string
---@field finally string
---@field when string
---@field actions string
---@field priority string
---@field patience string
---@field fall_through boolean
---@field memory boolean
---@field first_decides boolean
---@field place formic.SourcePlace

---@class formic.World
local World = {}

---Completes any recording, and frees the world. Closing it again does nothing.
---@return true? closed, string? problem
function World:close() end

---@param program formic.Program
---@return formic.Population
function World:add(program) end

---@param key string|formic.Agent The name of a behaviour, or one of its agents.
---@return formic.Population?
function World:find(key) end

---As that of a population, for an agent of any.
---@param agent formic.Agent?
---@return integer|ffi.cdata*
function World:user_value(agent) end

---@return formic.Population[]
function World:populations() end

---Enters the initial states of the agents that `create` has made.
function World:start() end

---Gives nil and a message if agents have faulted. The tick has then run in full.
---@param dt number In seconds.
---@return true? fine, string? problem
function World:tick(dt) end

---@return number seconds
function World:time() end

---The present moment, which is the same number as `time`.
---@return number
function World:now() end

---@return integer
function World:ticks() end

---@param member formic.Agent
---@param leader formic.Agent
function World:join(member, leader) end

---@param member formic.Agent
function World:leave(member) end

---@param member formic.Agent
---@return formic.Agent?
function World:leader(member) end

---In the order of their slots.
---@param leader formic.Agent
---@return formic.Agent[]
function World:members(leader) end

---@param name string
---@return any value A view, for a list or a map.
function World:global(name) end

---@param name string
---@param value formic.Value|formic.Contents
function World:set_global(name, value) end

---@return {agent: formic.Agent, event: string, fields: table<string, any>}[]
function World:emitted() end

---@return {agent: formic.Agent, time: number, text: string}[]
function World:logged() end

---@return {agent: formic.Agent, state: string, text: string, file: string, line: integer, column: integer}[]
function World:faults() end

---Tracing is off at first. It fills `trace` and `dropped`.
---@param enabled boolean
function World:set_tracing(enabled) end

---@return {from: string, to: string, time: number, agent: formic.Agent, cause: string}[]
function World:trace() end

---@return {event: string, sender: formic.Agent?, receiver: formic.Agent?, time: number, reason: string}[]
function World:dropped() end

---How many transitions with a target have been taken in all.
---@return integer
function World:transitions() end

---@return string digits 16, in hexadecimal.
function World:hash() end

---@param into formic.Snapshot? One whose memory is to be used again.
---@return formic.Snapshot
function World:snapshot(into) end

---@param snapshot formic.Snapshot Of this world, since its latest `add`, `load` or `reload`.
function World:restore(snapshot) end

---@param path string
---@return true? saved, string? problem
function World:save(path) end

---@return string
function World:save_bytes() end

---@class formic.LoadOptions
---@field drop_unknown_populations boolean? Drops the agents of a behaviour that the world lacks.

---@param path string
---@param options formic.LoadOptions?
---@return formic.Migration? migration, string? problem
function World:load(path, options) end

---@param bytes string
---@param options formic.LoadOptions?
---@return formic.Migration? migration, string? problem
function World:load_bytes(bytes, options) end

---Saves some living agents. Of the others, they will know only the outsiders again.
---@param agents formic.Agent[]
---@param outsiders (formic.Agent|false)[]?
---@return string
function World:save_group(agents, outsiders) end

---Takes living agents out of the world. Their tasks are halted, but none of their code runs.
---@param agents formic.Agent[]
function World:remove_group(agents) end

---@class formic.GroupOptions: formic.LoadOptions
---@field outsiders (formic.Agent|false)[]? Who those of `save_group` are now; false if one is gone.
---@field reseed boolean? Gives the agents new random numbers.

---@class formic.LoadedGroup
---@field agents (formic.Agent|false)[] In the order in which they were saved; false if one was dropped.
---@field migration formic.Migration

---@param bytes string
---@param options formic.GroupOptions?
---@return formic.LoadedGroup? group, string? problem
function World:load_group(bytes, options) end

---@param programs formic.Program|formic.Program[]
---@return formic.Migration? migration, string? problem
function World:reload(programs) end

---@param path string
---@param options {keyframe_interval: integer?, detailed_rows: integer?, note: string?}?
---@return true? recording, string? problem
function World:record(path, options) end

---@return true? written, string? problem
function World:stop_recording() end

---@class formic.Delay
---@field delay number? In seconds.

---@class formic.SendOptions: formic.Delay
---@field sender formic.Agent?

---It succeeds when `start`, `update` or `load` returns true, and fails on false. If it has `data` or `save`,
---each function gets the run's own data as its last argument. With neither those nor `load`, a run starts
---again after a load. A task that declares `returns` gives its value after the `true`.
---@class formic.TaskHandler
---@field data table? What each run starts with: numbers, strings, booleans, vectors, agents, views, tables.
---@field data_bytes integer? The room for a run's data; 1,024 unless given, and at most 65,536.
---@field start (fun(agent: formic.Agent, ...: any): boolean?, any)?
---@field update (fun(agent: formic.Agent, dt: number, data: table): boolean?, any)?
---@field halt fun(agent: formic.Agent, data: table)?
---@field suspend fun(agent: formic.Agent, data: table)?
---@field resume fun(agent: formic.Agent, data: table)?
---@field save fun(agent: formic.Agent, data: table)? What it writes goes only into the save.
---@field load (fun(agent: formic.Agent, data: table): boolean|"restart"|nil, any)?

---Ends one run of a task, from the next tick on. It does nothing once that run is over.
---@class formic.TaskToken
---@field succeed fun(self: formic.TaskToken, value: formic.Value?) With a value if the task has `returns`.
---@field fail fun(self: formic.TaskToken)

---@class formic.Population
local Population = {}

---@return formic.Program
function Population:program() end

---@param values formic.Values? Inputs, vars and params.
---@param options {user_value: formic.UserValue?}?
---@return formic.Agent
function Population:spawn(values, options) end

---Adds agents that are in no state until `start` or the next tick.
---@param count integer
---@return formic.Agent[]
function Population:create(count) end

---@param agent formic.Agent
function Population:despawn(agent) end

---Exits its states and enters its initial ones, even if it has faulted or finished. It keeps its data.
---@param agent formic.Agent
function Population:restart(agent) end

---@param count integer
function Population:reserve(count) end

---@return integer
function Population:size() end

---@param agent formic.Agent?
---@return boolean
function Population:alive(agent) end

---@param row integer From 1.
---@return formic.Agent?
function Population:agent_at(row) end

---@param agent formic.Agent
---@return integer? row From 1.
function Population:row(agent) end

---@param name string An input or a var, or a part of one, such as "position.x". No list or map.
---@return formic.Column
function Population:column(name) end

---@param agent formic.Agent
---@param name string
---@return any value A view, for a list or a map.
function Population:get(agent, name) end

---Writes an input or a var, or overrides a param.
---@param agent formic.Agent
---@param name string
---@param value formic.Value|formic.Contents
function Population:set(agent, name, value) end

---How many claims held one of the agent's resources when the latest tick ended. Its capacity is a param.
---@param agent formic.Agent
---@param resource string
---@return integer
function Population:holders(agent, resource) end

---@param name string
---@param value formic.Value|formic.Contents
function Population:set_param(name, value) end

---In LuaJIT it is a number below 2^53, and otherwise a `uint64_t`. It is 0 if unset, or if the agent is dead.
---@param agent formic.Agent?
---@return integer|ffi.cdata*
function Population:user_value(agent) end

---The game's own number for the agent, which is saved with it.
---@param agent formic.Agent
---@param value formic.UserValue
function Population:set_user_value(agent, value) end

---@param agent formic.Agent
---@param state string
---@return boolean
function Population:is_in(agent, state) end

---@param agent formic.Agent
---@return string[] paths
function Population:active_states(agent) end

---@param state string
---@return integer
function Population:count_in(state) end

---@param to formic.Agent
---@param event string
---@param fields formic.Values?
---@param options formic.SendOptions?
function Population:send(to, event, fields, options) end

---@param event string
---@param fields formic.Values?
---@param options formic.SendOptions?
function Population:broadcast(event, fields, options) end

---Withdraws the delayed messages of this event that the game has sent to the agent.
---@param to formic.Agent
---@param event string
function Population:cancel(to, event) end

---@param agent formic.Agent
---@return "dead"|"running"|"paused"|"finished"|"faulted"
function Population:status(agent) end

---@param agent formic.Agent
---@param paused boolean
function Population:set_paused(agent, paused) end

---@param agent formic.Agent
---@param interval integer
function Population:set_tick_interval(agent, interval) end

---@param name string
---@param handler formic.TaskHandler|fun(agent: formic.Agent, ...: any): any
function Population:bind(name, handler) end

---Lets `bind` also take the host functions that a later version declares, and keep them for a reload.
---@param later formic.Program
function Population:prepare_for(later) end

---One variable, by row from 1 or by agent.
---@class formic.Column
---@field [integer|formic.Agent] any
---@operator len: integer
local Column = {}

---@param into any[]? A list to use again.
---@return any[]
function Column:read(into) end

---@param values formic.Value[] One for each row.
function Column:write(values) end

---@param value formic.Value
function Column:fill(value) end

---@return string bytes 32-bit numbers in the machine's byte order.
function Column:read_bytes() end

---@param bytes string
function Column:write_bytes(bytes) end

---@class formic.Snapshot
local Snapshot = {}

---@return integer bytes
function Snapshot:size() end

---@class formic.Change
---@field behavior string
---@field part "variable"|"state"|"timer"|"tree"|"stack"|"squad"|"mail"|"task"|"fault"|"behavior"
---@field fate "kept"|"added"|"reset"|"dropped"
---@field name string
---@field detail string
---@field agents integer

---@class formic.Migration
---@field message string
---@field changes formic.Change[]

---@class formic.Watcher
local Watcher = {}

---Gives nil alone until an edit has stood still for two calls.
---@return formic.Migration? migration, string? problem
function Watcher:poll() end

---Its params, inputs, vars and globals are fields, and its host functions are methods.
---@class formic.Agent
---@field event {name: string, sender: formic.Agent?, [string]: any}?
---@field time_in_state number
---@field now number
---@field leader formic.Agent?
---@field members formic.Agent[]
---@field alive fun(self: formic.Agent): boolean
---@field is fun(self: formic.Agent, kind: string): boolean
---@field since fun(self: formic.Agent, moment: number): number
---@field user_value fun(self: formic.Agent): integer|ffi.cdata*
---@field is_in fun(self: formic.Agent, state: string): boolean
---@field transition fun(self: formic.Agent, state: string)
---@field push fun(self: formic.Agent, state: string)
---@field pop fun(self: formic.Agent)
---@field raise fun(self: formic.Agent, event: string, fields: formic.Values?)
---@field emit fun(self: formic.Agent, event: string, fields: formic.Values?)
---@field send fun(self: formic.Agent, to: formic.Agent?, event: string, fields: table?, opts: formic.Delay?)
---@field spawn fun(self: formic.Agent, behavior: string, values: formic.Values?)
---@field despawn fun(self: formic.Agent)
---@field random fun(self: formic.Agent, m: integer?, n: integer?): number
---@field task_token fun(self: formic.Agent): formic.TaskToken In a function of a task.
---@field [string] any

---A list in place, from 1. `for i, item in list() do` goes through it.
---@class formic.List
---@field [integer] any
---@field append fun(self: formic.List, item: formic.Value)
---@field remove fun(self: formic.List, which: integer|string|formic.Agent): any By index, it gives the item.
---@field clear fun(self: formic.List)
---@field contains fun(self: formic.List, item: formic.Value): boolean
---@field copy fun(self: formic.List): any[]
---@operator len: integer
---@overload fun(): fun(): integer, any

---A map in place. A missing key reads as nil, and assigning nil removes one. `for key, item in map() do` goes
---through it, the oldest key first. If its keys are symbols or of an enum, it has no methods.
---@class formic.Map
---@field [integer|string|formic.Agent] any
---@field remove fun(self: formic.Map, key: integer|formic.Agent)
---@field clear fun(self: formic.Map)
---@field contains fun(self: formic.Map, key: integer|formic.Agent): boolean
---@field copy fun(self: formic.Map): table
---@operator len: integer
---@overload fun(): fun(): any, any

---It cannot be changed.
---@class formic.Vector
---@field x number
---@field y number
---@field z number Only of a vec3.
---@field length fun(self: formic.Vector): number
---@field normalize fun(self: formic.Vector): formic.Vector
---@operator add(formic.VectorLike): formic.Vector
---@operator sub(formic.VectorLike): formic.Vector
---@operator mul(formic.VectorLike|number): formic.Vector
---@operator div(formic.VectorLike|number): formic.Vector
---@operator unm: formic.Vector

return formic
