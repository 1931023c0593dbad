// An equalizer for many channels of 16-bit sound: a chain of recursive filters, each a struct with its own state.
//: buffer sound uchar 4194304 uniform 0 256
//: buffer settings float 10240 uniform -0.3 0.3
//: buffer peaks float 512 zero check 1e-3
//: buffer filtered uchar 4194304 zero
//: run equalize 512 32 sound settings filtered peaks int:4096 int:4
typedef struct { float forward[3], backward[2]; } Setting;
typedef struct { Setting setting; float first, second; } Filter;

float filter_sample(Filter *filter, float x)
{
    float y = filter->setting.forward[0] * x + filter->first;
    filter->first = filter->setting.forward[1] * x - filter->setting.backward[0] * y + filter->second;
    filter->second = filter->setting.forward[2] * x - filter->setting.backward[1] * y;
    return y;
}

kernel void equalize(global const short *sound, global const Setting *settings, global short *filtered,
                     global float *peaks, int length, int stages)
{
    int channel = get_global_id(0);
    Filter filters[8];
    for (int stage = 0; stage < stages; stage++)
        filters[stage] = (Filter){settings[channel * stages + stage], 0, 0};
    float peak = 0;
    for (int t = 0; t < length; t++) {
        float x = sound[channel * length + t];
        for (int stage = 0; stage < stages; stage++)
            x += filter_sample(&filters[stage], x);
        peak = fmax(peak, fabs(x));
        filtered[channel * length + t] = convert_short_sat_rte(x);
    }
    peaks[channel] = peak;
}
