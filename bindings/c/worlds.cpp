// A world's life, clock, globals, symbols, squads and reports.
#include <bit>

#include "conversions.hpp"
#include "hosted_world.hpp"

using namespace formic;
using namespace formic::c;

namespace {

bool lives(World& world, formic_agent agent) {
    const Population* const population = world.find(from_c(agent));
    return population != nullptr && population->alive(from_c(agent));
}

// The lists that a world has after a tick are copied into C structs, with texts that end with a zero.
formic_emission copy_report(const Emission& emission, Loans& loans) {
    const auto fields = loans.list(emission.fields, [&](const NamedValue& field) {
        return formic_named_value{loans.text(field.name), to_c(field.value)};
    });
    return {to_c(emission.agent), loans.text(emission.event), fields.data(),
            static_cast<std::uint32_t>(fields.size())};
}

formic_log_line copy_report(const LogLine& line, Loans& loans) {
    return {to_c(line.agent), line.time, loans.text(line.text)};
}

formic_fault copy_report(const Fault& fault, Loans& loans) {
    const auto& [text, file, line, column, source_line] = fault.diagnostic;
    return {to_c(fault.agent),
            to_c(fault.state),
            {loans.text(text), loans.text(file), line, column, loans.text(source_line)}};
}

formic_trace_entry copy_report(const TraceEntry& entry, Loans& loans) {
    return {to_c(entry.agent), to_c(entry.from), to_c(entry.to), entry.time, loans.text(entry.cause)};
}

formic_dropped_message copy_report(const DroppedMessage& message, Loans& loans) {
    return {loans.text(message.event), to_c(message.sender), to_c(message.receiver), message.time,
            loans.text(message.reason)};
}

template <class Report, class Copy>
formic_status lend_reports(formic_world world, std::span<const Report> (World::*reports)() const,
                           const Copy** list, std::uint32_t* count) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        Loans& loans = hosted.reports.loans;
        auto& copies = std::get<std::span<const Copy>>(hosted.reports.lists);
        const std::span originals = (hosted.engine().*reports)();
        if (copies.empty() && !originals.empty())
            copies = loans.list(originals, [&](const Report& one) { return copy_report(one, loans); });
        lend(copies, list, count);
    });
}

}  // namespace

formic_status formic_world_new(const formic_world_options* options, formic_world* world) {
    return guarded([&] {
        formic_world& made = required(world, "world");
        made = HostedWorld::make(read_sized(options, &formic_world_options::allocator));
    });
}

formic_status formic_world_destroy(formic_world world) {
    return guarded([&] {
        static_cast<HostedWorld*>(Handles::find(Kind::World, world.id))->idle();
        destroy<HostedWorld>(Kind::World, world.id);
    });
}

formic_status formic_world_add(formic_world world, formic_program program, formic_population* population) {
    return guarded([&] {
        formic_population& added = required(population, "population");
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const Program& behavior = program_of(program);
        added = hosted.handle_of(value_of(hosted.engaged([&] { return hosted.engine().add(behavior); })));
    });
}

formic_status formic_world_find(formic_world world, const char* behavior, formic_population* population) {
    return guarded([&] {
        Population* const found = world_of(world).find(required_text(behavior, "behavior"));
        if (found == nullptr)
            refuse(FORMIC_FAILED, std::string("the world has no behaviour called '") + behavior + "'");
        required(population, "population") = HostedWorld::of(world).handle_of(*found);
    });
}

formic_status formic_world_find_by_agent(formic_world world, formic_agent agent,
                                         formic_population* population) {
    return guarded([&] {
        Population* const found = world_of(world).find(from_c(agent));
        if (found == nullptr) refuse(FORMIC_FAILED, "the handle is not that of an agent of this world");
        required(population, "population") = HostedWorld::of(world).handle_of(*found);
    });
}

formic_status formic_world_user_value(formic_world world, formic_agent agent, uint64_t* value) {
    return guarded([&] { required(value, "value") = world_of(world).user_value(from_c(agent)); });
}

formic_status formic_world_populations(formic_world world, formic_population* list, uint32_t capacity,
                                       uint32_t* count) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world);
        fill(hosted.engine().populations(), list, capacity, count,
             [&](Population* population) { return hosted.handle_of(*population); });
    });
}

formic_status formic_world_start(formic_world world) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        return status_of(hosted.engaged([&] { return hosted.engine().start(); }));
    });
}

formic_status formic_world_tick(formic_world world, double dt) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::uint64_t before = hosted.engine().ticks();
        const Status ticked = hosted.engaged([&] { return hosted.engine().tick(dt); });
        if (hosted.engine().ticks() == before) return status_of(ticked);
        hosted.reports.lists = {};
        hosted.reports.loans.clear();
        return status_of(ticked, FORMIC_FAULTED);
    });
}

formic_status formic_world_time(formic_world world, double* seconds) {
    return guarded([&] { required(seconds, "seconds") = world_of(world).time(); });
}

formic_status formic_world_now(formic_world world, formic_moment* now) {
    return guarded([&] { required(now, "now") = to_c(world_of(world).now()); });
}

formic_status formic_moment_at(double seconds, formic_moment* moment) {
    return guarded([&] { required(moment, "moment") = to_c(Moment::at(seconds)); });
}

formic_status formic_moment_seconds(formic_moment moment, double* seconds) {
    return guarded([&] { required(seconds, "seconds") = Moment{moment.low, moment.high}.seconds(); });
}

formic_status formic_world_ticks(formic_world world, uint64_t* ticks) {
    return guarded([&] { required(ticks, "ticks") = world_of(world).ticks(); });
}

formic_status formic_world_transitions(formic_world world, uint64_t* transitions) {
    return guarded([&] { required(transitions, "transitions") = idle_world(world).transitions(); });
}

formic_status formic_world_hash(formic_world world, uint64_t* hash) {
    return guarded([&] { required(hash, "hash") = idle_world(world).hash(); });
}

formic_status formic_world_set_global(formic_world world, const char* name, const formic_value* value) {
    return guarded([&] {
        return status_of(
            idle_world(world).set_global(required_text(name, "name"), from_c(required(value, "value"))));
    });
}

formic_status formic_world_global(formic_world world, const char* name, formic_value* value) {
    return guarded([&] {
        required(value, "value") = to_c(value_of(world_of(world).global(required_text(name, "name"))));
    });
}

formic_status formic_symbol_of(const char* text, formic_symbol* symbol) {
    return guarded([&] { required(symbol, "symbol") = Symbol(required_text(text, "text")).id; });
}

formic_status formic_world_symbol(formic_world world, const char* text, formic_symbol* symbol) {
    return guarded([&] {
        formic_symbol& number = required(symbol, "symbol");
        number = value_of(idle_world(world).symbol(required_text(text, "text"))).id;
    });
}

formic_status formic_world_text(formic_world world, formic_symbol symbol, const char** text) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world);
        required(text, "text") = hosted.keep(hosted.engine().text(std::bit_cast<Symbol>(symbol)));
    });
}

formic_status formic_world_join(formic_world world, formic_agent member, formic_agent leader) {
    return guarded([&] {
        World& engine = world_of(world);
        const Status joined = engine.join(from_c(member), from_c(leader));
        return status_of(joined, failure_for(lives(engine, member) && lives(engine, leader)));
    });
}

formic_status formic_world_leave(formic_world world, formic_agent member) {
    return guarded([&] {
        World& engine = world_of(world);
        const Status left = engine.leave(from_c(member));
        return status_of(left, failure_for(lives(engine, member)));
    });
}

formic_status formic_world_leader(formic_world world, formic_agent member, formic_agent* leader) {
    return guarded([&] { required(leader, "leader") = to_c(world_of(world).leader(from_c(member))); });
}

formic_status formic_world_members(formic_world world, formic_agent leader, formic_agent* list,
                                   uint32_t capacity, uint32_t* count) {
    return guarded([&] {
        fill(world_of(world).members(from_c(leader)), list, capacity, count,
             [](Agent member) { return to_c(member); });
    });
}

formic_status formic_world_emitted(formic_world world, const formic_emission** list, uint32_t* count) {
    return lend_reports(world, &World::emitted, list, count);
}

formic_status formic_world_logged(formic_world world, const formic_log_line** list, uint32_t* count) {
    return lend_reports(world, &World::logged, list, count);
}

formic_status formic_world_faults(formic_world world, const formic_fault** list, uint32_t* count) {
    return lend_reports(world, &World::faults, list, count);
}

formic_status formic_world_set_tracing(formic_world world, formic_bool enabled) {
    return guarded([&] { idle_world(world).set_tracing(enabled != 0); });
}

formic_status formic_world_trace(formic_world world, const formic_trace_entry** list, uint32_t* count) {
    return lend_reports(world, &World::trace, list, count);
}

formic_status formic_world_dropped(formic_world world, const formic_dropped_message** list, uint32_t* count) {
    return lend_reports(world, &World::dropped, list, count);
}
