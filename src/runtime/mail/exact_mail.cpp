#include "runtime/mail/exact_mail.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/agents/handles.hpp"

namespace formic::runtime {
namespace {

bool is_handled_after(const Delivery& a, const Delivery& b) {
    return std::tie(a.due, a.sender_rank, a.serial) > std::tie(b.due, b.sender_rank, b.serial);
}

}  // namespace

void ExactMail::open(Block& block) {
    block_ = &block;
    entries_read_ = block.outbox_order.size();
    next_serial_ = std::uint64_t{1} << 63U;  // After all that the post office has given out.
    heaps_.clear();
    std::copy(block.inbox.begin(), block.inbox.end(), heaps_.extend(block.inbox.size()));
    block.inbox.clear();
    // A row's messages in the order of handling are a heap already.
    std::sort(heaps_.begin(), heaps_.end(), [](const Delivery& a, const Delivery& b) {
        return a.row != b.row ? a.row < b.row : is_handled_after(b, a);
    });
    for (std::size_t place = 0; place < heaps_.size(); ++place) {
        const Row row = heaps_[place].row;
        if (queues_.empty() || queues_.back().row != row)
            queues_.push_back(
                {row, place, 0, 0, context_.now - table_.pacing().turn_length(block.first_row + row)});
        queues_.back().capacity = ++queues_.back().size;
    }
}

bool ExactMail::next_round() {
    read_outbox();
    Queue* const end =
        std::remove_if(queues_.begin(), queues_.end(), [](const Queue& queue) { return queue.size == 0; });
    queues_.resize(static_cast<std::size_t>(end - queues_.begin()));
    for (Queue& queue : queues_) {
        Delivery* const heap = &heaps_[queue.first];
        std::pop_heap(heap, heap + queue.size, is_handled_after);
        const Delivery& next = heap[--queue.size];
        block_->inbox.push_back(next);
        if (next.due <= queue.time) continue;
        queue.time = next.due;
        queue.at_once = 0;
    }
    return !queues_.empty();
}

// The entries of the latest round lie at the end of the outbox, in the order in which they were posted.
void ExactMail::read_outbox() {
    Buffer<std::uint64_t>& orders = block_->outbox_order;
    Buffer<Word>& words = block_->outbox;
    if (entries_read_ == orders.size()) return;
    auto place = static_cast<Word>(orders[entries_read_]);
    for (std::size_t index = entries_read_; index < orders.size(); ++index) {
        const auto row = static_cast<std::uint32_t>(orders[index] >> 32U);
        const Word* const entry = &words[static_cast<Word>(orders[index])];
        const Word* const end =
            index + 1 < orders.size() ? &words[static_cast<Word>(orders[index + 1])] : words.end();
        if (take({row, entry[1]}, entry, place)) continue;
        orders[entries_read_++] = std::uint64_t{row} << 32U | place;
        for (const Word word : std::span(entry, end)) words[place++] = word;
    }
    orders.resize(entries_read_);
    words.resize(place);
}

bool ExactMail::take(Agent agent, const Word* entry, Word place) {
    if (entry[0] == Block::undelivered) return false;
    const Effect& effect = table_.program().effects[entry[0]];
    if (effect.kind == Effect::Kind::Cancel) cancel(queue_of(agent), effect.label_with(entry + 2));
    if (effect.kind != Effect::Kind::Send) return false;

    const EventTypeId type = effect.scripted ? entry[2] : table_.event_type_of(entry[0]);
    const EventType& event_type = table_.event_types()[type];
    const Word* const payload = entry + (effect.scripted ? 3 : 2);
    const Word* const rest = payload + event_type.words();
    if (Agent{rest[0], rest[1]} != agent || table_.key_of(type) == undeclared_key) return false;

    Queue& queue = queue_of(agent);
    const Flicks due = queue.time + (effect.delayed ? to_flicks(std::bit_cast<float>(rest[2])) : 0);
    if (due > context_.now || !has_room(queue, due)) {
        block_->exact_dues.push_back({place, due});
        return false;
    }
    ++queue.chained;
    queue.at_once += due == queue.time ? 1 : 0;
    const Symbol label = effect.scripted ? event_type.symbol : effect.label_with(rest + 3);
    const WordPool::Id event = QueuedEvent::add(
        block_->pool, {.event_type = type, .sender = agent, .label = effect.delayed ? label : Symbol()},
        event_type.words());
    std::copy(payload, rest, QueuedEvent::payload(block_->pool, event));
    push(queue, {due, rank_of(agent), next_serial_++, event, queue.row});
    return true;
}

// A chain also stops before what it logs or sends to others could fault anyone.
bool ExactMail::has_room(const Queue& queue, Flicks due) const {
    return queue.chained < most_chained_messages &&
           (due > queue.time || queue.at_once < most_chained_at_once) &&
           entries_read_ < shared_effect_room / 2;
}

ExactMail::Queue& ExactMail::queue_of(Agent agent) const {
    return *std::partition_point(queues_.begin(), queues_.end(), [&](const Queue& queue) {
        return queue.row < table_.block_of(agent.row).own(agent.row);
    });
}

void ExactMail::push(Queue& queue, const Delivery& delivery) {
    if (queue.size == queue.capacity) {
        queue.capacity *= 2;
        Delivery* const larger = heaps_.extend(queue.capacity);
        std::copy_n(&heaps_[queue.first], queue.size, larger);
        queue.first = heaps_.size() - queue.capacity;
    }
    Delivery* const heap = &heaps_[queue.first];
    heap[queue.size++] = delivery;
    std::push_heap(heap, heap + queue.size, is_handled_after);
}

void ExactMail::cancel(Queue& queue, Symbol label) {
    if (label == Symbol()) return;
    Delivery* const heap = &heaps_[queue.first];
    Delivery* const end = std::partition(heap, heap + queue.size, [&](const Delivery& delivery) {
        return QueuedEvent::at(block_->pool, delivery.event).label != label;
    });
    for (const Delivery& delivery : std::span(end, heap + queue.size)) {
        const EventTypeId type = QueuedEvent::at(block_->pool, delivery.event).event_type;
        block_->pool.remove(delivery.event, QueuedEvent::header_words + table_.event_types()[type].words());
    }
    queue.size = static_cast<std::size_t>(end - heap);
    std::make_heap(heap, end, is_handled_after);
}

}  // namespace formic::runtime
