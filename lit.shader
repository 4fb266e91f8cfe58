#shader vertex
#version 450
uniform B { vec4 a; };
void main() {}
#shader fragment // lit
#version 450
uniform B { mat4 a; };
void main() {}