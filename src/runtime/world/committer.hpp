#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/world/population_runner.hpp"

namespace formic::runtime {

/// Carries out what code has put in the outboxes of the blocks, on one thread and in a fixed order.
class Committer {
public:
    Committer(Simulation& simulation, Allocator& allocator) : promised(allocator), simulation_(simulation) {}

    void run();
    /// For anything but a spawn.
    void carry_out(const HostRequest& request, const Word* payload);
    /// Whether agents that spawn others as they enter have gone on for too long.
    [[nodiscard]] bool is_spawning_spent() const {
        return round_ >= most_spawning_rounds || later_spawns_left_ <= 0;
    }

    HostRequests promised;  ///< The spawns whose handles host functions have been given.

private:
    /// An entry of an outbox.
    struct Request {
        Crowd& crowd;
        Agent agent;
        const Effect& effect;
        const Connection& connection;
        EventTypeId event_type;
        const Word* values;
    };

    void empty_outbox(Crowd& crowd, Block& block);
    void report(Crowd& crowd, Block& block);
    void carry_out(HostRequests& requests);
    void carry_out(const Request& request);
    void despawn(Agent agent);
    void note_spawn(Crowd& crowd, Agent agent);
    /// Fetches what an entry of an outbox will need.
    void anticipate(const Crowd& crowd, const Word* entry) const;
    void join(const Request& request);
    void send_to_members(const Request& request, Message& message);
    void send(const Request& request);
    void carry_out_scripted(const Request& request);
    void spawn(const Request& request);
    void emit(const Request& request);
    void log(const Request& request);
    void fault(const Request& request, std::string_view problem);
    void report_fault(const Crowd& crowd, Agent agent, StateIndex state, Diagnostic problem);

    Simulation& simulation_;
    std::uint32_t round_ = 0;
    std::int64_t later_spawns_left_ = most_later_spawns;
    bool changed_crowds_ = false;
};

}  // namespace formic::runtime
