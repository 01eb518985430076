#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include <formic/task.hpp>

#include "runtime/memory/word_pool.hpp"

namespace formic::runtime {

/// A running task, in its block's pool of them. The host's data follows, on a multiple of 8 bytes.
struct TaskRecord {
    /// With `Success`, the record in the same pool that has the value which the run returned, or 0.
    WordPool::Id value;
    detail::TaskResult result;  ///< From its token, until its node is driven.
    bool has_token;
    std::uint64_t serial;  ///< 0 once it has ended.

    static constexpr std::uint32_t header_words = 4;
    static constexpr std::uint32_t words_for(std::uint32_t data_bytes) {
        return header_words + round_up(data_bytes, 8) / sizeof(Word);
    }
    static TaskRecord& at(const WordPool& pool, WordPool::Id record) {
        return *reinterpret_cast<TaskRecord*>(pool[record]);
    }
    /// Gives a run its result. Only `Success` keeps a value, and that may move the
    /// records.
    static void finish(WordPool& pool, WordPool::Id record, detail::TaskResult result,
                       const std::optional<Value>& value);
    /// The value has its own type, whatever the task declares.
    static std::optional<Value> value_of(const WordPool& pool, WordPool::Id record);
    /// Drops the result, and has the node start another run.
    static void restart(WordPool& pool, WordPool::Id record);
    static void end(WordPool& pool, WordPool::Id record, std::uint32_t words) {
        if (at(pool, record).value != 0) restart(pool, record);
        at(pool, record).serial = 0;
        pool.remove(record, words);
    }
};

struct HostDeclaration;

/// The value as a run keeps it. Equal values get equal bits: one NaN, one true, and zeros in unused words.
std::optional<Value> plain_task_value(const std::optional<Value>& value);
/// What a node assigns for a run that has succeeded with `value`. Empty if that is not what the task returns.
std::optional<Value> as_returned(const std::optional<Value>& value, const HostDeclaration& task);

/// The results that tokens have brought from any thread. Tokens share it with their world, and may outlive
/// that.
class Completions {
public:
    struct Completion {
        detail::TaskRun run;
        detail::TaskResult result;
        std::optional<Value> value;
    };

    void add(const Completion& completion) {
        const std::lock_guard lock(mutex_);
        arrived_.push_back(completion);
        any_.store(true, std::memory_order_release);
    }

    /// For the world's own thread. It takes no lock unless something has arrived.
    template <class Visit>
    void drain(const Visit& visit) {
        if (!any_.load(std::memory_order_acquire)) return;
        const std::lock_guard lock(mutex_);
        for (const Completion& completion : arrived_) visit(completion);
        arrived_.clear();
        any_.store(false, std::memory_order_relaxed);
    }

private:
    std::mutex mutex_;
    std::vector<Completion> arrived_;
    std::atomic<bool> any_{false};
};

}  // namespace formic::runtime
