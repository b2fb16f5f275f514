// Functions that return what they make with `new`, and are not its only holder.
#include <map>
#include <memory>
#include <string>
#include <vector>
struct Node { std::string name; Node *parent = nullptr; std::vector<Node *> children; };
struct Listed { static Listed *last; std::string name; Listed() { last = this; } };
struct Job { long id; };
Job *current;
extern "C" {
Node *add_child(Node *parent) { Node *n = new Node; parent->children.push_back(n); return n; }
Node *add_named(std::map<int, Node *> &all) { Node *n = new Node; all[1] = n; return n; }
Node *add_owned(std::vector<std::unique_ptr<Node>> &all) { Node *n = new Node; all.emplace_back(n); return n; }
Listed *make_listed() { return new Listed; }
Job *make_dangling() { auto job = std::make_unique<Job>(); return job.get(); }
Job *make_held(std::unique_ptr<Job> &holder) { holder = std::make_unique<Job>(); return holder.get(); }
std::unique_ptr<Job> make_current() { auto job = std::make_unique<Job>(); current = job.get(); return job; }

// expect [--assume]: unknown-name
Node *use_child(Node *parent) { return add_child(parent); }
// expect [--assume]: unknown-name
Node *use_named(std::map<int, Node *> &all) { return add_named(all); }
// expect [--assume]: unknown-name
Node *use_owned(std::vector<std::unique_ptr<Node>> &all) { return add_owned(all); }
// expect [--assume]: unknown-name
Listed *use_listed() { return make_listed(); }
// expect [--assume]: unknown-name
Job *use_dangling() { return make_dangling(); }
// expect [--assume]: unknown-name
Job *use_held(std::unique_ptr<Job> &holder) { return make_held(holder); }
// expect [--assume]: unknown-name
std::unique_ptr<Job> use_current() { return make_current(); }
}
