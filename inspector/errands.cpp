#include "inspector/errands.hpp"

#include <chrono>
#include <vector>

#include "inspector/json.hpp"

namespace formic::inspector {

void Errands::send(Kind kind, const std::function<void()>& work) {
    Errand errand{kind, work};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&errand);
    any_waiting_ = true;
    changed_.wait_for(lock, std::chrono::seconds(1), [&] { return errand.done || closed_; });
    if (std::erase(waiting_, &errand) > 0)
        throw RequestError{RequestError::Busy, "the game is not calling the inspector"};
    changed_.wait(lock, [&] { return errand.done; });
    if (errand.failure) std::rethrow_exception(errand.failure);
}

bool Errands::run(Kind kind) {
    if (!any_waiting_) return false;
    std::vector<Errand*> taken;
    std::unique_lock lock(mutex_);
    for (Errand* const errand : waiting_) {
        if (errand->kind == kind) taken.push_back(errand);
    }
    std::erase_if(waiting_, [&](const Errand* errand) { return errand->kind == kind; });
    any_waiting_ = !waiting_.empty();
    if (taken.empty()) return false;
    lock.unlock();
    for (Errand* const errand : taken) {
        try {
            errand->work();
        } catch (...) {
            errand->failure = std::current_exception();
        }
    }
    lock.lock();
    for (Errand* const errand : taken) errand->done = true;
    lock.unlock();
    changed_.notify_all();
    return true;
}

void Errands::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

}  // namespace formic::inspector
