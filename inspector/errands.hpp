#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

namespace formic::inspector {

/// Work that the server's threads have the game's thread do. Each of them waits for its own, so they are few.
class Errands {
public:
    enum class Kind : std::uint8_t { Command, Look };

    /// Waits until it is done, and throws what it has thrown. Refuses if the game does not come to it.
    void send(Kind kind, const std::function<void()>& work);

    [[nodiscard]] bool any_waiting() const { return any_waiting_; }
    /// Does those that wait now. False if there was none of that kind.
    bool run(Kind kind);
    /// Refuses all, from now on.
    void close();

private:
    struct Errand {
        Kind kind;
        const std::function<void()>& work;
        bool done = false;
        std::exception_ptr failure;
    };

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Errand*> waiting_;
    std::atomic<bool> any_waiting_ = false;
    bool closed_ = false;
};

}  // namespace formic::inspector
