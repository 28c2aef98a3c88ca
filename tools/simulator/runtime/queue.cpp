// Orders queued work with vector clocks, runs it, and keeps the simulated time.
#include "simulator/runtime/queue.h"

#include <algorithm>
#include <utility>

namespace cuclinic::sim {

Queue::Queue(Executor& executor, const RuntimeObservers& observers)
    : executor_(executor), observers_(observers) {
    create_stream(Stream::Kind::legacy, 0, nullptr);
}

Stream& Queue::create_stream(Stream::Kind kind, int priority, const Stack* created_at) {
    Stream& stream = streams_.emplace_back();
    stream.kind = kind;
    stream.priority = priority;
    stream.created_at = created_at;
    // A program may destroy thousands of busy streams, so only the last few are looked at.
    constexpr std::size_t most_tried = 64;
    const auto unused = std::find_if(
        destroyed_.end() - static_cast<std::ptrdiff_t>(std::min(destroyed_.size(), most_tried)),
        destroyed_.end(),
        [&](const Stream* old) { return host_[old->slot] >= old->clock[old->slot]; });
    if (unused == destroyed_.end()) {
        stream.slot = slot_count_++;
    } else {
        stream.slot = (*unused)->slot;
        destroyed_.erase(unused);
    }
    return stream;
}

void Queue::destroy_stream(Stream& stream) {
    destroyed_.push_back(&stream);
}

Stream& Queue::thread_stream() {
    thread_local Stream& own = create_stream(Stream::Kind::blocking, 0, nullptr);
    return own;
}

// An H100 holds 1,021 entries of one stream, and then makes the host wait. So whatever was queued
// 1,024 entries ago has ended, and a long loop of launches needs no footprints.
void Queue::take_entry(Stream& stream) {
    constexpr std::uint64_t depth = 1024;
    if (++stream.entries % depth == 0) {
        wait(std::exchange(stream.clock_a_queue_ago, stream.clock));
    }
}

void Queue::add(Stream& stream, Command command) {
    constexpr Microseconds issue_time = 1;
    constexpr std::size_t most_pending = 4096;
    const bool is_marker = command.as<Marker>() != nullptr;
    if (!is_marker && stream.graph == nullptr) {
        take_entry(stream);
    }
    if (pending_.size() >= most_pending) {
        // This only saves memory. A GPU would not wait here, so the host learns nothing.
        run_until(pending_[most_pending / 2].number);
        settle();
    }
    stream.clock.join(host_);
    if (stream.kind != Stream::Kind::non_blocking) {
        stream.clock.join(stream.kind == Stream::Kind::legacy ? blocking_ : legacy_stream().clock);
    }
    stream.clock.advance(stream.slot, ++latest_);
    if (stream.kind != Stream::Kind::non_blocking) {
        blocking_.join(stream.clock);
    }
    all_.advance(stream.slot, latest_);
    host_time_ += issue_time;

    Operation& operation = pending_.emplace_back(std::move(command));
    operation.stream = &stream;
    operation.number = latest_;
    operation.clock = stream.clock;
    operation.start = host_time_;
    if (!is_marker) {
        unfinished_.push_back({stream.slot, latest_});
        observers_.tell(&RuntimeObserver::operation_issued, operation);
    }
}

Mark Queue::mark(Stream& stream) {
    const auto time = std::make_shared<Microseconds>();
    add(stream, {std::make_shared<Action>(Marker{.reached = time})});
    return {stream.clock, time};
}

Mark Queue::end_of(Stream& stream) {
    const Stream::Kind kind = stream.kind;
    if (kind == Stream::Kind::blocking) {
        stream.kind = Stream::Kind::non_blocking;
    }
    Mark end = mark(stream);
    stream.kind = kind;
    return end;
}

void Queue::make_wait(Stream& stream, const Mark& mark) {
    stream.clock.join(mark.clock);
    add(stream, {std::make_shared<Action>(Marker{.not_before = mark.time})});
}

void Queue::wait(const Mark& mark) {
    wait(mark.clock);
    host_time_ = std::max(host_time_, *mark.time);
}

void Queue::wait_for_all() {
    wait(all_);
    host_time_ = std::max(host_time_, all_finish_);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): running the work may destroy the original.
void Queue::wait(Clock clock) {
    observers_.tell(&RuntimeObserver::wait_begins);
    host_.join(clock);
    run_until(clock.latest());
    std::erase_if(unfinished_, [&](Unfinished work) { return host_[work.slot] >= work.number; });
    observers_.tell(&RuntimeObserver::wait_ended);
}

bool Queue::known_done(const Mark& mark) const {
    return std::ranges::none_of(
        unfinished_, [&](Unfinished work) { return mark.clock[work.slot] >= work.number; });
}

bool Queue::has_unordered_work(const Operation& operation) const {
    return !operation.ends_before(host_) ||
           std::ranges::any_of(pending_, [&](const Operation& other) {
               return other.stream != operation.stream && other.as<Marker>() == nullptr &&
                      !operation.ends_before(other.clock);
           });
}

bool Queue::has_ended(std::uint64_t number) const {
    return !std::ranges::binary_search(unfinished_, number, {}, &Unfinished::number);
}

bool Queue::poll(const Mark& mark) {
    const bool unpolled = std::ranges::any_of(unfinished_, [&](Unfinished work) {
        return mark.clock[work.slot] >= work.number && work.number > polled_until_;
    });
    if (unpolled) {
        constexpr int refusals = 3;
        if (++polls_ % refusals == 0) {
            polled_until_ = latest_;
        }
        return false;
    }
    // The host was free to do other things while this work ran.
    run_until(mark.clock.latest());
    wait(mark);
    return true;
}

void Queue::run_until(std::uint64_t number) {
    while (!pending_.empty() && pending_.front().number <= number) {
        Operation operation = std::move(pending_.front());
        pending_.pop_front();
        run(operation);
    }
}

void Queue::run(Operation& operation) {
    Stream& stream = *operation.stream;
    operation.start = std::max(operation.start, stream.finish);
    if (stream.kind != Stream::Kind::non_blocking) {
        const bool legacy = stream.kind == Stream::Kind::legacy;
        operation.start =
            std::max(operation.start, legacy ? blocking_finish_ : legacy_stream().finish);
    }
    if (const auto* marker = operation.as<Marker>()) {
        operation.start = std::max(operation.start, marker->not_before ? *marker->not_before : 0);
        if (marker->reached) {
            *marker->reached = operation.start;
        }
    } else {
        if (operation.as<HostFunction>() != nullptr) {
            // The function can tell the host that its stream has come this far.
            observers_.tell(&RuntimeObserver::wait_begins);
            host_.join(operation.clock);
        }
        executor_.run(operation);
    }
    stream.finish = operation.start + operation.duration;
    all_finish_ = std::max(all_finish_, stream.finish);
    if (stream.kind != Stream::Kind::non_blocking) {
        blocking_finish_ = std::max(blocking_finish_, stream.finish);
    }
}

}  // namespace cuclinic::sim
