#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/crowd.hpp"

namespace formic::runtime {

/// Carries out what code has put in the outboxes of the blocks, on one thread and in a fixed order.
class Committer {
public:
    explicit Committer(Simulation& simulation) : simulation_(simulation) {}

    void run();

private:
    /// An entry of an outbox.
    struct Request {
        Crowd& crowd;
        Agent agent;
        const Effect& effect;
        const Connection& connection;
        ShapeId shape;
        const Word* values;
    };

    void empty_outbox(Crowd& crowd, Block& block);
    void report(Crowd& crowd, Block& block);
    void carry_out(const Request& request);
    void send(const Request& request);
    void spawn(const Request& request);
    void emit(const Request& request);
    void log(const Request& request);
    void fault(const Request& request, std::string_view problem);
    void report_fault(const Crowd& crowd, Agent agent, StateIndex state, const Location& where,
                      std::string_view problem);

    Simulation& simulation_;
    std::uint32_t round_ = 0;
    bool changed_crowds_ = false;
};

}  // namespace formic::runtime
