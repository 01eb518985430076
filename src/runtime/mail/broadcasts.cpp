// The part of `PostOffice` that sends and delivers broadcasts.
#include <algorithm>

#include "runtime/mail/post_office.hpp"

namespace formic::runtime {
namespace {

NoticeBoard::Census census_of(const AgentTable& table, const TickContext& context) {
    NoticeBoard::Census census{context.epoch, table.storage().living()};
    for (const auto& block : table.blocks()) census.held += block->held;
    return census;
}

}  // namespace

NoticeBoard& PostOffice::board_for(std::uint32_t population) {
    while (boards_.size() <= population) boards_.emplace_back(allocator_);
    return boards_[population];
}

const NoticeBoard* PostOffice::board_with(Agent reader) const {
    const NoticeBoard* const board = board_of(population_of(reader));
    const bool has_it = board != nullptr && reader.row < board->readers.size() &&
                        board->readers[reader.row].generation == reader.generation;
    return has_it ? board : nullptr;
}

void PostOffice::broadcast(const Message& message, const Word* payload, const AgentTable& table) {
    const bool declared = table.key_of(message.event_type) != undeclared_key;
    for (std::uint32_t row = 0; context_.tracing && row < table.storage().rows(); ++row) {
        Message copy = message;
        copy.receiver = table.storage().agent_at(row);
        if (copy.receiver != Agent{}) route(copy);
    }
    if (!declared) return;

    NoticeBoard& board = board_for(table.index());
    if (const NoticeBoard::Census census = census_of(table, context_); census != board.census) {
        list_readers(board, table);
        board.census = census;
    }
    if (board.receivers == 0) return;
    reach_ += board.unpaused;
    ++delayed_broadcasts_;
    fill(board.delayed.add_for(message.due), message, next_serial_, payload);
    next_serial_ += board.receivers;
}

void PostOffice::list_readers(NoticeBoard& board, const AgentTable& table) {
    board.receivers = board.unpaused = 0;
    for (std::uint32_t row = 0; row < table.storage().rows(); ++row) {
        const Agent agent = table.storage().agent_at(row);
        if (agent == Agent{} || (table.holds(row) & hold::stopped) != 0) {
            if (row < board.readers.size())
                board.readers[row].until = std::min(board.readers[row].until, next_serial_);
            continue;
        }
        ++board.receivers;
        board.unpaused += (table.holds(row) & hold::paused) == 0 ? 1 : 0;
        while (board.readers.size() <= row) board.readers.push_back({});
        NoticeBoard::Reader& reader = board.readers[row];
        if (reader.generation == agent.generation && reader.until == NoticeBoard::open_ended) continue;
        if (reader.generation != 0) send_copies(board, row);
        reader = {agent.generation, false, next_serial_, NoticeBoard::open_ended, context_.ticks};
    }
}

void PostOffice::send_copies(const NoticeBoard& board, std::uint32_t row) {
    const bool is_dead = agents_.table_of_living({row, board.readers[row].generation}) == nullptr;
    const bool released = is_dead && is_crowded();
    if (released && !context_.tracing) return;
    has_dead_mail_ = has_dead_mail_ || is_dead;
    board.for_each_to(row, [&](const Message& copy) {
        if (is_broadcast_cancelled(copy)) return;
        if (released) return void(route(copy));
        Payload payload;  // NOLINT(cppcoreguidelines-pro-type-member-init): filing may move the pool.
        std::copy_n(payload_of(copy), event_types_[copy.event_type].words(), payload.begin());
        file(copy, copy.serial, payload.data());
    });
}

void PostOffice::separate_for_cancelling(Agent receiver, Symbol label) {
    if (board_with(receiver) == nullptr) return;
    NoticeBoard& board = boards_[population_of(receiver)];
    bool is_meant = false;
    board.for_each_to(receiver.row, [&](const Message& copy) {
        is_meant = is_meant || (copy.from_host && copy.cancellable && copy.label == label);
    });
    if (!is_meant) return;
    send_copies(board, receiver.row);
    board.readers[receiver.row].since = next_serial_;
}

void PostOffice::deliver_broadcasts() {
    std::size_t deliveries = 0;
    for (std::uint32_t population = 0; NoticeBoard & board : boards_) {
        AgentTable& table = *agents_.tables()[population++];
        if (board.size() == 0) continue;
        board.delayed.take_due(context_.now, due_broadcasts_);
        delayed_broadcasts_ -= due_broadcasts_.size();
        for (Message& message : due_broadcasts_) {
            stop_counting(message);
            board.notices.push_back({message, context_.ticks});
            board.must_serve = true;
        }
        due_broadcasts_.clear();
        if (board.must_serve && !board.notices.empty()) serve(board, table, deliveries);
        if (board.size() == 0) board.forget_readers();
    }
}

void PostOffice::serve(NoticeBoard& board, AgentTable& table, std::size_t& deliveries) {
    const std::size_t most_deliveries = rooms_delivered_a_tick * room();
    const std::uint64_t latest = board.notices.back().tick;
    std::uint64_t all_served = latest;
    board.must_serve = false;
    for (std::uint32_t row = 0; row < board.readers.size(); ++row) {
        NoticeBoard::Reader& reader = board.readers[row];
        if (reader.served >= latest) continue;
        const bool alive = table.storage().roster().holds({row, reader.generation});
        const Holds holds = alive ? table.holds(row) : hold::stopped;
        const bool gone = (holds & hold::stopped) != 0;
        if (!gone && (holds != 0 || deliveries >= most_deliveries)) {
            all_served = std::min(all_served, reader.served);
            ((holds & hold::paused) != 0 ? reader.was_paused : board.must_serve) = true;
            continue;
        }
        if (!gone || context_.tracing) deliveries += hand_notices(board, row);
        reader.served = latest;
        reader.was_paused = false;
    }
    const std::span kept = board.notices_after(all_served);
    if (kept.size() == board.notices.size()) return;
    for (const NoticeBoard::Notice& notice : board.notices.span().first(board.notices.size() - kept.size()))
        forget(notice.message, is_cancelled(notice.message));
    std::copy(kept.begin(), kept.end(), board.notices.begin());
    board.notices.resize(kept.size());
}

std::size_t PostOffice::hand_notices(const NoticeBoard& board, std::uint32_t row) {
    const NoticeBoard::Reader& reader = board.readers[row];
    std::size_t handed = 0;
    for (const NoticeBoard::Notice& notice : board.notices_after(reader.served)) {
        if (!reader.was_sent(notice.message) || is_cancelled(notice.message)) continue;
        const Message copy = board.copy_for(row, notice.message);
        const AgentTable* const table = route(copy);
        if (table == nullptr) continue;
        put_in_inbox(*table, copy);
        if (reader.was_paused && notice.tick < context_.ticks) note_waited(*table, row);
        ++handed;
    }
    return handed;
}

void PostOffice::put_back(std::uint32_t population, const Message& message, std::uint64_t tick,
                          const Word* payload) {
    NoticeBoard& board = board_for(population);
    if (tick == NoticeBoard::open_ended) {
        ++delayed_broadcasts_;
        return fill(board.delayed.add_for(message.due), message, message.serial, payload);
    }
    board.notices.push_back({{}, tick});
    fill(board.notices.back().message, message, message.serial, payload);
}

}  // namespace formic::runtime
