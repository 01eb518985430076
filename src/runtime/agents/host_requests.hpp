// What host functions ask of their world while it is busy. It waits for the commit.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/agents/events.hpp"
#include "runtime/agents/tick_context.hpp"

namespace formic::runtime {

struct Assignment {
    std::uint32_t variable;
    Value value;
    std::uint32_t first = 0;  ///< For a list or a map, where its row is among the payloads.
};

struct HostRequest {
    /// Recordings store these numbers.
    enum class Kind : std::uint8_t { Send, Broadcast, Cancel, Spawn, Despawn, Join, Leave, SetUserValue };

    Kind kind = Kind::Send;
    std::uint32_t population = 0;  ///< That which is sent to, or spawned in.
    Agent agent{};  ///< Who is despawned, joins or leaves; or the handle that a spawn was promised.
    Agent leader{};
    Message message{};
    // Of its payload or its assignments.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint64_t user_value = 0;  ///< Of a spawn too.
};

struct HostRequests {
    explicit HostRequests(Allocator& allocator)
        : list(allocator), payloads(allocator), assignments(allocator) {}

    void add(HostRequest request, std::span<const Word> payload = {}) {
        request.first = static_cast<std::uint32_t>(payloads.size());
        std::copy(payload.begin(), payload.end(), payloads.extend(payload.size()));
        list.push_back(request);
    }
    /// Starts a spawn, to which `assign` then adds values.
    void add_spawn(std::uint32_t population, Agent promised, std::uint64_t user_value = 0) {
        list.push_back({.kind = HostRequest::Kind::Spawn,
                        .population = population,
                        .agent = promised,
                        .first = static_cast<std::uint32_t>(assignments.size()),
                        .user_value = user_value});
    }
    void assign(const Assignment& assignment) {
        assignments.push_back(assignment);
        ++list.back().count;
    }
    void assign(std::uint32_t variable, std::span<const Word> row) {
        assign({variable, {}, static_cast<std::uint32_t>(payloads.size())});
        std::copy(row.begin(), row.end(), payloads.extend(row.size()));
    }
    void clear() {
        list.clear();
        payloads.clear();
        assignments.clear();
    }

    Buffer<HostRequest> list;
    Buffer<Word> payloads;
    Buffer<Assignment> assignments;
};

/// Marks, for its own thread, the time in which a host function runs. The function calls its world with no
/// context, and this is how its requests still get an order that does not depend on the threads.
class HostCall {
public:
    HostCall(const TickContext& world, HostRequests& block_requests, bool is_thread_safe)
        : requests(block_requests),
          thread_safe(is_thread_safe),
          world_(world),
          outer_(std::exchange(innermost(), this)) {}
    HostCall(const HostCall&) = delete;
    HostCall& operator=(const HostCall&) = delete;
    ~HostCall() { innermost() = outer_; }

    /// Null if this thread is in no host function of that world.
    static const HostCall* in(const TickContext& world) {
        const HostCall* call = innermost();
        while (call != nullptr && &call->world_ != &world) call = call->outer_;
        return call;
    }

    HostRequests& requests;
    bool thread_safe;

private:
    static const HostCall*& innermost() {
        static thread_local const HostCall* call = nullptr;
        return call;
    }

    const TickContext& world_;
    const HostCall* outer_;
};

}  // namespace formic::runtime
