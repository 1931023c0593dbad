int in_another_unit(int value)
{
    return value + 1;
}
