// An intrusive list calls a method on its bare head, viewed as a node that would start elsewhere.
struct Link {
  Link *next = this;
};
struct Payload {
  char bytes[96];
};
struct Node : Payload, Link {
  __attribute__((noinline)) Link *following() const { return next; }
};
int main() {
  Link *heads[8];
  for (Link *&head : heads)
    head = new Link;
  for (Link *head : heads)
    if (static_cast<Node *>(head)->following() != head)
      return 1;
  return 0;
}
