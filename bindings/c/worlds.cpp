// A world's life, clock, globals, symbols and squads.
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
