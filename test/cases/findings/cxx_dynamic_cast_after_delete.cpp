// expect: heap-use-after-free
// twin: delete shape; -> ;
// dynamic_cast reads the freed object inside libstdc++.
struct Shape {
  virtual ~Shape() {}
};
struct Circle : Shape {};
Shape *volatile shape;
Circle *volatile circle;
int main() {
  shape = new Circle;
  delete shape;
  circle = dynamic_cast<Circle *>(shape); // BUG
}
